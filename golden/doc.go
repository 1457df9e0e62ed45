// Package golden tests pictures against approved ones. It serves any code that makes an image.Image.
//
//	func TestChart(t *testing.T) {
//		golden.Assert(t, "chart", drawChart())
//	}
//
// This compares decoded pixels with testdata/golden/chart.png, exactly unless an [Option] says
// otherwise. A missing golden fails; GOLDEN=update go test ./... writes the missing and the failing
// ones. A failure leaves the actual picture, the difference and an HTML report in
// testdata/golden-failures.
//
// [Compare] is the same comparison outside a test. Package unused finds goldens that no test claims,
// and package report writes the HTML page.
package golden
