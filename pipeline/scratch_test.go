package pipeline

import "testing"

func TestArenaFollowsWhatOnePictureNeeds(t *testing.T) {
	var a arena[int]
	for size := 1000; size < 3000; size += 10 {
		first, second := a.take(size), a.take(7)
		first[size-1], second[0] = 1, 2
		if len(first) != size || cap(first) != size || first[size-1] != 1 {
			t.Fatalf("a slice of %d has the length %d and capacity %d, and ends with %d", size, len(first), cap(first), first[size-1])
		}
		if a.reset(); a.size > 4*(size+7) {
			t.Fatalf("%d elements are kept for requests of %d", a.size, size+7)
		}
	}
}
