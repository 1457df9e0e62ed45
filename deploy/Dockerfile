# From the top of the repository:
#
#   docker build -f deploy/Dockerfile -t trigon .
#   docker run --read-only --memory 2g -p 8080:8080 -e RENDER_TOKEN trigon

FROM --platform=$BUILDPLATFORM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags=-s -o /render ./cmd/render

FROM scratch
COPY --from=build /render /render
USER 65534:65534
# It starts only with RENDER_TOKEN, or with RENDER_NO_AUTH=true.
ENV RENDER_LISTEN=:8080
EXPOSE 8080
ENTRYPOINT ["/render"]
CMD ["serve"]
