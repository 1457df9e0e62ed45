// Package projecttest holds the tests of the project as a whole: its imports and its manual.
package projecttest
