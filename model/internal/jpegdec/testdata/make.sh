#!/bin/sh
# Makes the fixtures, with libjpeg-turbo's tools and ImageMagick.
set -e
cd "$(dirname "$0")"
pattern() {
	awk 'BEGIN {
		print "P3 139 19 255"
		for (y = 0; y < 19; y++) for (x = 0; x < 139; x++)
			print x + 6 * y, (x > 100 ? (x * x * 7 + y * y * 31) % 256 : 13 * y), (int(x / 21) % 2) * 255
	}'
}
pattern | cjpeg -sample 2x2 >420.jpg
pattern | cjpeg -sample 2x1 -restart 2B -optimize >422-restarts.jpg
pattern | cjpeg -sample 4x1 -quality 3 >411-coarse.jpg 2>/dev/null
pattern | cjpeg -sample 1x1 -progressive -quality 100 >444-progressive.jpg
pattern | cjpeg -sample 1x2 -progressive >440-progressive.jpg
pattern | cjpeg -grayscale -sample 2x2 -progressive >grey.jpg
pattern | cjpeg -rgb -optimize >rgb.jpg
pattern | convert - -colorspace CMYK -quality 60 ycck.jpg
# These hold the same coefficients as 420.jpg.
jpegtran -progressive -restart 4B 420.jpg >twin-progressive.jpg
echo '0; 1; 2;' | jpegtran -scans /dev/stdin -optimize 420.jpg >twin-planes.jpg
