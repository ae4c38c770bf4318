package gate

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAMemoryForgetsAndStaysSmall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const perMinute = 60
		m := newMemory[int, int](time.Minute)
		for key := range 100 * perMinute {
			m.update(key, func(int) int { return 1 })
			time.Sleep(time.Second)
		}
		_, remembersOld := m.get(99*perMinute - 1)
		_, remembersNew := m.get(99*perMinute + 1)
		Same(t, "what it remembers", []bool{remembersOld, remembersNew}, []bool{false, true})
		Same(t, "whether it is small", len(m.entries) <= 3*perMinute, true)
	})
}
