#!/bin/sh
# Makes the fixtures with ImageMagick and libwebp's cwebp. Each is 16x16: red and
# green above, blue and black below. In the "clear" ones the black is transparent.
set -e
cd "$(dirname "$0")"
quarters() { convert -size 8x8 \( xc:red xc:lime +append \) \( xc:blue "xc:$1" +append \) -append -strip "$2"; }
quarters black PNG24:opaque.png
quarters none PNG32:clear.png
convert opaque.png -sampling-factor 1x1 -quality 100 -type truecolor opaque.jpg
convert opaque.png -type truecolor BMP3:opaque.bmp
convert opaque.png -compress lzw -depth 8 opaque.tif
convert clear.png clear.gif
convert opaque.png -orient top-left -type truecolor -compress none opaque.tga
convert opaque.png -orient top-left -type palette -compress rle opaque-palette.tga
convert clear.png -orient top-left -compress rle clear.tga
cwebp -quiet -q 100 opaque.png -o opaque.webp
cwebp -quiet -q 100 clear.png -o clear.webp
cwebp -quiet -lossless clear.png -o clear-lossless.webp
