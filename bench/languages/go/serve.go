// Serves Go; driver.h has the protocol. A process serves one case, for fresh globals, and a panic is
// left to the runtime. Our names are long because they share a package with the user's.
package main

import (
	gridmillBufio "bufio"
	gridmillFmt "fmt"
	gridmillOs "os"
	gridmillReflect "reflect"
	gridmillDebug "runtime/debug"
	gridmillStrings "strings"
	gridmillTime "time"
)

var gridmillReplies = gridmillOs.NewFile(4, "replies")
var _, _ = gridmillFmt.Fprintln(gridmillReplies, "started")

func main() {
	gridmillDebug.SetMaxStack(256 << 20)
	cases := gridmillBufio.NewReader(gridmillOs.NewFile(3, "cases"))
	ask := func(kind string, number interface{}) string {
		gridmillFmt.Fprintln(gridmillReplies, kind, number)
		line, _ := cases.ReadString('\n')
		return line
	}
	entry := gridmillReflect.ValueOf(solution)
	count := entry.Type().NumIn()
	for i := 0; i < count; i++ {
		if entry.Type().In(i).String() != "[]string" {
			count = 0
		}
	}
	var lists []gridmillReflect.Value
	for _, part := range gridmillStrings.Split(ask("ready", count), "|")[1:] {
		lists = append(lists, gridmillReflect.ValueOf(gridmillStrings.Fields(part)))
	}
	ask("start", 0)
	start := gridmillTime.Now()
	value := entry.Call(lists)[0]
	ask("stop", gridmillTime.Since(start).Nanoseconds())
	gridmillFmt.Fprintln(gridmillReplies, "answer 0", value)
}
