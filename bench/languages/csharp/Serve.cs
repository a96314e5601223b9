// Serves C#; docs/languages.md has the protocol. Loading the assembly anew gives a case fresh
// static fields.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

static class Serve {
    const int WallClock = 1, ProcessClock = 2;
    const long SlowNs = 1000000;
    // A FileStream with a buffer would wait until a read is filled.
    static readonly StreamReader Requests = new StreamReader(
        new FileStream("/dev/fd/3", FileMode.Open, FileAccess.Read, FileShare.ReadWrite, 1));
    static readonly StreamWriter Replies = new StreamWriter(File.OpenWrite("/dev/fd/4"));
    static readonly StreamWriter Prints = new StreamWriter(Console.OpenStandardOutput());
    static readonly byte[] Code = File.ReadAllBytes("../solution.dll");
    static readonly byte[] Symbols = File.ReadAllBytes("../solution.dll.mdb");
    static readonly string Source = Path.GetFileName(Environment.GetEnvironmentVariable("CODE"));
    static readonly List<Instance> Kept = new List<Instance>();
    static Func<object[], object> warm;
    static int position = -1; // of the kept instance that is being solved

    // A request's verb, numbers and lists.
    class Instance {
        public readonly string Verb;
        public readonly int[] Numbers;
        public readonly string[][] Lists;

        public Instance(string line) {
            var parts = line.Split('|').Select(Words).ToArray();
            Verb = parts[0][0];
            Numbers = parts[0].Skip(1).Select(int.Parse).ToArray();
            Lists = parts.Skip(1).ToArray();
        }

        static string[] Words(string text) {
            return text.Split(" ".ToCharArray(), StringSplitOptions.RemoveEmptyEntries);
        }

        public object[] CopyLists() {
            return Array.ConvertAll(Lists, list => list.Clone());
        }

        public bool HasAnswer(object value) {
            if (Lists.Length == 2)
                return Numbers[0].Equals(value) || Show(value) == Show(Numbers[0]);
            var list = value as int[];
            if (list == null || list.Length != Numbers.Length) return Show(value) == Show(Numbers);
            for (int i = 0; i < list.Length; i++)
                if (list[i] != Numbers[i]) return false;
            return true;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    struct Time {
        public long Seconds, Nanoseconds;
    }

    [DllImport("libc")]
    static extern int clock_gettime(int clock, out Time time);

    static long Now(int clock) {
        Time time;
        clock_gettime(clock, out time);
        return time.Seconds * 1000000000 + time.Nanoseconds;
    }

    static string Show(object value) {
        var list = value as ICollection;
        return list == null ? $"{value ?? "null"}" : $"[{string.Join(",", list.Cast<object>())}]";
    }

    static void Reply(string kind, long number = 0, string text = "") {
        Replies.WriteLine($"{kind} {number} {text.Replace('\n', ' ')}");
    }

    static void ReplyCost(long wallStart, long cpuStart) {
        long wall = Now(WallClock) - wallStart, cpu = Now(ProcessClock) - cpuStart;
        Reply("cost", wall, cpu.ToString());
        if (wall > SlowNs) Replies.Flush();
    }

    static void ReplyError(Exception error) {
        var frames = new StackTrace(error, true).GetFrames() ?? new StackFrame[0];
        var own = frames.FirstOrDefault(each => Path.GetFileName(each?.GetFileName()) == Source);
        if (position >= 0) Reply("at", position);
        Reply("exception", own?.GetFileLineNumber() ?? 0, $"{error.GetType()} {error.Message}");
    }

    static void ReplyDone() {
        Prints.Flush();
        Reply("done");
        Replies.Flush();
    }

    // The one in class Solution, as on the judge, or else the only one. Otherwise null.
    static MethodInfo Find(int lists) {
        var parameters = Enumerable.Repeat(typeof(string[]), lists);
        var found = Assembly.Load(Code, Symbols)
                        .GetTypes()
                        .SelectMany(type => type.GetTypeInfo().GetDeclaredMethods("solution"))
                        .Where(method => !method.IsAbstract && method.ReturnType != typeof(void))
                        .Where(method => method.GetParameters()
                                             .Select(each => each.ParameterType)
                                             .SequenceEqual(parameters))
                        .ToList();
        if (found.Count == 1) return found[0];
        return found.FirstOrDefault(method => method.DeclaringType.Name == "Solution");
    }

    // As on the judge, each call has an object of its own. Making that is part of the work. The
    // call is compiled, because under Invoke() a stack overflow cannot be caught.
    static Func<object[], object> Load(int lists) {
        var entry = Find(lists);
        var owner = entry.DeclaringType;
        RuntimeHelpers.RunClassConstructor(owner.TypeHandle);
        var caller = new DynamicMethod("Call", typeof(object), new[] { typeof(object[]) },
                                       entry.Module, true);
        var code = caller.GetILGenerator();
        if (!entry.IsStatic && owner.IsValueType) {
            code.Emit(OpCodes.Ldloca, code.DeclareLocal(owner));
        } else if (!entry.IsStatic) {
            var plain = owner.GetTypeInfo().DeclaredConstructors.First(
                each => !each.IsStatic && !each.GetParameters().Any());
            code.Emit(OpCodes.Newobj, plain);
        }
        for (int i = 0; i < lists; i++) {
            code.Emit(OpCodes.Ldarg_0);
            code.Emit(OpCodes.Ldc_I4, i);
            code.Emit(OpCodes.Ldelem_Ref);
            code.Emit(OpCodes.Castclass, typeof(string[]));
        }
        code.Emit(OpCodes.Call, entry);
        code.Emit(OpCodes.Box, entry.ReturnType);
        code.Emit(OpCodes.Ret);
        return (Func<object[], object>)caller.CreateDelegate(typeof(Func<object[], object>));
    }

    static void Solve(Instance asked) {
        var entry = Load(asked.Lists.Length);
        var lists = asked.CopyLists();
        long cpu = Now(ProcessClock), wall = Now(WallClock);
        var value = entry(lists);
        ReplyCost(wall, cpu);
        Reply("answer", 0, Show(value));
    }

    // Each answer is compared at once, since the next call may reuse its array.
    static bool CallGroup(int first, int count) {
        var arguments = new object[count][];
        for (int i = 0; i < count; i++) arguments[i] = Kept[(first + i) % Kept.Count].CopyLists();
        long cpu = Now(ProcessClock), wall = Now(WallClock);
        for (int i = 0; i < count; i++) {
            position = (first + i) % Kept.Count;
            var value = warm(arguments[i]);
            if (Kept[position].HasAnswer(value)) continue;
            Reply("at", position);
            Reply("answer", 0, Show(value));
            return false;
        }
        ReplyCost(wall, cpu);
        return true;
    }

    static void TimeCalls(int first, int calls, int group) {
        if (warm == null) warm = Load(Kept[0].Lists.Length);
        for (int done = 0; done < calls; done += group)
            if (!CallGroup(first + done, Math.Min(group, calls - done))) return;
    }

    static void Main() {
        Console.SetOut(Prints);
        Reply("started");
        Reply("ready", (Find(1) == null ? 0 : 1) + (Find(2) == null ? 0 : 2));
        ReplyDone();
        for (string line; (line = Requests.ReadLine()) != null;) {
            var asked = new Instance(line);
            if (asked.Verb == "keep") {
                Kept.Add(asked);
                continue;
            }
            try {
                if (asked.Verb == "solve")
                    Solve(asked);
                else
                    TimeCalls(asked.Numbers[0], asked.Numbers[1], asked.Numbers[2]);
            } catch (Exception thrown) {
                ReplyError(thrown.GetBaseException());
            }
            ReplyDone();
        }
    }
}
