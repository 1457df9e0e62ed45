# goreleaser release --snapshot --clean builds everything into dist/. See docs/install.md.
version: 2
project_name: trigon

before:
  hooks:
    - sh packaging/generate.sh

builds:
  # The version comes from Git, through Go's build information.
  - main: ./cmd/render
    binary: render
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - { src: packaging/generated/NOTICES, strip_parent: true }
      - { src: packaging/generated/completions/*, dst: completions }

nfpms:
  - formats: [deb]
    maintainer: The Trigon authors
    license: MIT
    section: graphics
    description: |-
      software renderer for 3D models
      The render command draws thumbnails of glTF, STL, OBJ, PLY, 3MF and other
      models without a GPU, tests them against golden images, and serves them
      over HTTP. File managers use it to show models.
    recommends: [shared-mime-info]
    conflicts: [raster3d] # which has a /usr/bin/render too
    contents:
      - { src: packaging/trigon.thumbnailer, dst: /usr/share/thumbnailers/trigon.thumbnailer }
      - { src: packaging/trigon-mime.xml, dst: /usr/share/mime/packages/trigon.xml }
      - { src: packaging/generated/completions/render.bash, dst: /usr/share/bash-completion/completions/render }
      - { src: packaging/generated/completions/_render, dst: /usr/share/zsh/vendor-completions/_render }
      - { src: packaging/generated/completions/render.fish, dst: /usr/share/fish/vendor_completions.d/render.fish }
      - { src: packaging/generated/NOTICES, dst: /usr/share/doc/trigon/NOTICES }
      - { src: LICENSE, dst: /usr/share/doc/trigon/copyright }
      - { src: CHANGELOG.md, dst: /usr/share/doc/trigon/CHANGELOG.md }

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  draft: true
