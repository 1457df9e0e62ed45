package batch

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
)

// A Shard is one of several parts of a job, written "2/8". The zero value is the whole.
type Shard struct {
	Index int // from 1
	Count int
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || index < 1 || index > count {
		return fmt.Errorf("a shard is i/n with i from 1 to n, such as 2/8, not %q", text)
	}
	*s = Shard{index, count}
	return nil
}

// Has reports whether a name is in the shard. That depends on the name alone,
// so machines agree even if they list a growing folder at different times.
func (s Shard) Has(name string) bool {
	if s.Count == 0 {
		return true
	}
	// The multiplication spreads the checksums of similar names, whose low bits form patterns.
	hash := crc32.ChecksumIEEE([]byte(name)) * 0x9e3779b1
	return int(uint64(hash)*uint64(s.Count)>>32) == s.Index-1
}
