// Serves C#; driver.h has the protocol. Each case loads the assembly anew, for fresh static fields.
using System;
using System.Collections;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;

static class Serve {
    // A FileStream with a buffer would wait until a read is filled.
    static readonly StreamReader Cases = new StreamReader(
        new FileStream("/dev/fd/3", FileMode.Open, FileAccess.Read, FileShare.ReadWrite, 1));
    static readonly StreamWriter Replies = new StreamWriter(File.OpenWrite("/dev/fd/4"));
    static readonly StreamWriter Prints = new StreamWriter(Console.OpenStandardOutput());
    static readonly byte[] Code = File.ReadAllBytes("../solution.dll");
    static readonly byte[] Symbols = File.ReadAllBytes("../solution.dll.mdb");

    static void Reply(string kind, long number = 0, string text = "") {
        Prints.Flush();
        Replies.WriteLine($"{kind} {number} {text.Replace('\n', ' ')}");
        Replies.Flush();
        if (kind == "start" || kind == "stop") Cases.ReadLine();
    }

    static MethodInfo FindEntry() {
        return Assembly.Load(Code, Symbols)
            .GetTypes()
            .OrderBy(type => type.Name != Environment.GetEnvironmentVariable("OWNER"))
            .SelectMany(type => type.GetTypeInfo().GetDeclaredMethods("solution"))
            .OrderBy(method => $"{method.GetParameters().Length}" !=
                               Environment.GetEnvironmentVariable("LISTS"))
            .FirstOrDefault(method => method.GetParameters().All(each => each.ParameterType ==
                                                                         typeof(string[])));
    }

    static void Call(string line) {
        var lists = line.Split('|')
                        .Skip(1)
                        .Select(part => part.Split(" ".ToCharArray(),
                                                   StringSplitOptions.RemoveEmptyEntries))
                        .ToArray<object>();
        var entry = FindEntry();
        var self = entry.IsStatic ? null : Activator.CreateInstance(entry.DeclaringType, true);
        Reply("start");
        var clock = Stopwatch.StartNew();
        var value = entry.Invoke(self, lists);
        Reply("stop", clock.Elapsed.Ticks * 100);
        var list = value as ICollection;
        Reply("answer", 0,
              list == null ? $"{value ?? "null"}" : $"[{string.Join(",", list.Cast<object>())}]");
    }

    static void Main() {
        Console.SetOut(Prints);
        Reply("started");
        Reply("ready", FindEntry()?.GetParameters().Length ?? 0);
        for (string line; (line = Cases.ReadLine()) != null; Reply("done")) {
            try {
                Call(line);
            } catch (Exception thrown)
                when (thrown is TargetInvocationException || thrown is StackOverflowException) {
                var error = thrown.GetBaseException();
                var frame = new StackTrace(error, true)
                                .GetFrames()
                                ?.FirstOrDefault(
                                    each => each.GetFileName()?.EndsWith("solution.cs") ?? false);
                Reply("exception", frame?.GetFileLineNumber() ?? 0,
                      $"{error.GetType()}: {error.Message}");
            }
        }
    }
}
