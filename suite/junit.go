package suite

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Stderr  string        `xml:"system-err,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    Status `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the outcome as JUnit XML, with one test suite of the given name.
func (o *Outcome) WriteJUnit(w io.Writer, name string) error {
	seconds := func(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
	suite := junitSuite{Name: name, Tests: len(o.Results), Time: seconds(o.Elapsed)}
	for _, r := range o.Results {
		c := junitCase{Name: r.Name, Class: name, Time: seconds(r.Elapsed), Stderr: strings.Join(r.Warnings, "\n")}
		message := &junitMessage{r.Summary, r.Status, strings.Join(append([]string{r.Summary}, r.Details()...), "\n")}
		switch {
		case r.Status == Skipped:
			c.Skipped, suite.Skipped = &junitMessage{Message: r.Summary}, suite.Skipped+1
		case r.Status == Broken:
			c.Error, suite.Errors = message, suite.Errors+1
		case r.Status.Bad():
			c.Failure, suite.Failures = message, suite.Failures+1
		}
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}
