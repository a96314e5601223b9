// Serves Go; docs/languages.md has the protocol. Only a new process has fresh globals. Our names are
// long because they share a package with the user's.
package main

import (
	gridmillBufio "bufio"
	gridmillFmt "fmt"
	gridmillOs "os"
	gridmillReflect "reflect"
	gridmillRuntime "runtime"
	gridmillDebug "runtime/debug"
	gridmillStrconv "strconv"
	gridmillStrings "strings"
	gridmillSyscall "syscall"
	gridmillTime "time"
	gridmillUnsafe "unsafe"
)

var gridmillChannel = gridmillOs.NewFile(4, "replies")
var _, _ = gridmillFmt.Fprintln(gridmillChannel, "started")
var gridmillReplies = gridmillBufio.NewWriter(gridmillChannel)
var gridmillEntry interface{} = solution
var gridmillKept []gridmillInstance
var gridmillPosition = -1 // of the kept instance that is being solved

// A request's verb, numbers and lists.
type gridmillInstance struct {
	verb    string
	numbers []int
	lists   [][]string
}

func gridmillParse(line string) (asked gridmillInstance) {
	parts := gridmillStrings.Split(line, "|")
	head := gridmillStrings.Fields(parts[0])
	asked.verb = head[0]
	for _, word := range head[1:] {
		number, _ := gridmillStrconv.Atoi(word)
		asked.numbers = append(asked.numbers, number)
	}
	for _, part := range parts[1:] {
		asked.lists = append(asked.lists, gridmillStrings.Fields(part))
	}
	return asked
}

func (asked *gridmillInstance) hasAnswer(value interface{}) bool {
	if len(asked.lists) == 2 {
		return value == asked.numbers[0] || gridmillFmt.Sprint(value) == gridmillFmt.Sprint(asked.numbers[0])
	}
	list, isUsual := value.([]int)
	if !isUsual || len(list) != len(asked.numbers) {
		return gridmillFmt.Sprint(value) == gridmillFmt.Sprint(asked.numbers)
	}
	for i, number := range list {
		if number != asked.numbers[i] {
			return false
		}
	}
	return true
}

func gridmillTakes() int {
	entry := gridmillReflect.TypeOf(gridmillEntry)
	if entry.Kind() != gridmillReflect.Func || entry.NumIn() > 2 || entry.NumOut() != 1 {
		return 0
	}
	for i := 0; i < entry.NumIn(); i++ {
		if entry.In(i).String() != "[]string" {
			return 0
		}
	}
	return entry.NumIn()
}

// A profile knows these two by name, and that they call nothing else.
//
//go:noinline
func gridmillEnterLight(entry func([]string) []int, grid []string) []int {
	return entry(grid)
}

//go:noinline
func gridmillEnterForklift(entry func([]string, []string) int, storage, requests []string) int {
	return entry(storage, requests)
}

// Reflection is slow, so it is only for unusual types of answer.
func gridmillCall(lists [][]string) interface{} {
	switch entry := gridmillEntry.(type) {
	case func([]string) []int:
		return gridmillEnterLight(entry, lists[0])
	case func([]string, []string) int:
		return gridmillEnterForklift(entry, lists[0], lists[1])
	}
	var values []gridmillReflect.Value
	for _, list := range lists {
		values = append(values, gridmillReflect.ValueOf(list))
	}
	return gridmillReflect.ValueOf(gridmillEntry).Call(values)[0].Interface()
}

func gridmillReply(words ...interface{}) {
	gridmillFmt.Fprintln(gridmillReplies, words...)
}

func gridmillProcessNs() int64 {
	const processClock = 2
	var now gridmillSyscall.Timespec
	gridmillSyscall.RawSyscall(gridmillSyscall.SYS_CLOCK_GETTIME, processClock,
		uintptr(gridmillUnsafe.Pointer(&now)), 0)
	return now.Nano()
}

func gridmillReplyCost(wallStart gridmillTime.Time, cpuStart int64) {
	wall := gridmillTime.Since(wallStart)
	gridmillReply("cost", wall.Nanoseconds(), gridmillProcessNs()-cpuStart)
	if wall > gridmillTime.Millisecond {
		gridmillReplies.Flush()
	}
}

func gridmillReplyPanic() {
	thrown := recover()
	if thrown == nil {
		return
	}
	line := 0
	for depth := 0; line == 0; depth++ {
		_, file, number, exists := gridmillRuntime.Caller(depth)
		if !exists {
			break
		}
		if gridmillStrings.HasSuffix(file, "/gridmill_code.go") {
			line = number
		}
	}
	if gridmillPosition >= 0 {
		gridmillReply("at", gridmillPosition)
	}
	gridmillReply("exception", line, "panic", gridmillStrings.ReplaceAll(gridmillFmt.Sprint(thrown), "\n", " "))
}

func gridmillSolve(lists [][]string) {
	defer gridmillReplyPanic()
	cpu, wall := gridmillProcessNs(), gridmillTime.Now()
	value := gridmillCall(lists)
	gridmillReplyCost(wall, cpu)
	gridmillReply("answer 0", value)
}

// They are reused, so that the collector works only for the solution.
var gridmillArguments [256][2][]string

// Each answer is compared at once, since the next call may reuse its slice.
func gridmillCallGroup(first, count int) bool {
	for i := 0; i < count; i++ {
		for j, list := range gridmillKept[(first+i)%len(gridmillKept)].lists {
			gridmillArguments[i][j] = append(gridmillArguments[i][j][:0], list...)
		}
	}
	cpu, wall := gridmillProcessNs(), gridmillTime.Now()
	for i := 0; i < count; i++ {
		gridmillPosition = (first + i) % len(gridmillKept)
		asked := &gridmillKept[gridmillPosition]
		if value := gridmillCall(gridmillArguments[i][:len(asked.lists)]); !asked.hasAnswer(value) {
			gridmillReply("at", gridmillPosition)
			gridmillReply("answer 0", value)
			return false
		}
	}
	gridmillReplyCost(wall, cpu)
	return true
}

func gridmillTimeCalls(first, calls, group int) {
	defer gridmillReplyPanic()
	for done := 0; done < calls; done += group {
		if group > calls-done {
			group = calls - done
		}
		if !gridmillCallGroup(first+done, group) {
			return
		}
	}
}

func main() {
	gridmillDebug.SetMaxStack(256 << 20)
	requests := gridmillBufio.NewReader(gridmillOs.NewFile(3, "requests"))
	gridmillReply("ready", gridmillTakes())
	gridmillReply("done")
	for gridmillReplies.Flush() == nil {
		line, failure := requests.ReadString('\n')
		if failure != nil {
			return
		}
		switch asked := gridmillParse(line); asked.verb {
		case "keep":
			gridmillKept = append(gridmillKept, asked)
			continue
		case "solve":
			gridmillSolve(asked.lists)
		default:
			gridmillTimeCalls(asked.numbers[0], asked.numbers[1], asked.numbers[2])
		}
		gridmillReply("done")
	}
}
