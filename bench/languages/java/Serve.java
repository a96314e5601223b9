package gridmill;

import java.io.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/**
 * Serves Java or Kotlin; docs/languages.md has the protocol. A new class loader gives a case fresh
 * static fields. The arguments are the classes' folder or jar, and the name of their source.
 */
final class Serve extends ClassLoader {
    private static final long SLOW_NS = 1000000, STACK_BYTES = 8 << 20;
    private static final Map<String, byte[]> CLASSES = new TreeMap<>();
    private static final List<Instance> KEPT = new ArrayList<>();
    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    private static final PrintStream PRINTS = new PrintStream(
        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
    private static PrintStream replies;
    private static String source;
    private static Entry warm;
    private static int position = -1; // of the kept instance that is being solved

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = CLASSES.get(name);
        if (bytes == null) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }

    /** A request's verb, numbers and lists. */
    private static final class Instance {
        final String verb;
        final int[] numbers;
        final String[][] lists;

        Instance(String line) {
            String[] parts = line.split("\\|", -1);
            String[] head = parts[0].split(" ");
            verb = head[0];
            numbers = new int[head.length - 1];
            for (int i = 1; i < head.length; i++) numbers[i - 1] = Integer.parseInt(head[i]);
            lists = new String[parts.length - 1][];
            for (int i = 1; i < parts.length; i++)
                lists[i - 1] = parts[i].isEmpty() ? new String[0] : parts[i].split(" ");
        }

        Object[] copyLists() {
            Object[] copy = new Object[lists.length];
            for (int i = 0; i < lists.length; i++) copy[i] = lists[i].clone();
            return copy;
        }

        boolean hasAnswer(Object value) {
            boolean isCount = lists.length == 2;
            if (isCount && value instanceof Integer) return (Integer)value == numbers[0];
            if (!isCount && value instanceof int[]) return Arrays.equals((int[])value, numbers);
            return show(value).equals(isCount ? show(numbers[0]) : show(numbers));
        }
    }

    /** The method that is called, in classes that were loaded anew. */
    private static final class Entry {
        final Method method;
        final List<Constructor<?>> constructors = new ArrayList<>(); // the outermost class's first

        Entry(int lists) throws ReflectiveOperationException {
            method = find(lists);
            method.setAccessible(true);
            Class<?> type = method.getDeclaringClass();
            Class.forName(type.getName(), true, type.getClassLoader());
            if (Modifier.isStatic(method.getModifiers())) return;
            for (; type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
                 type = type.getEnclosingClass())
                constructors.add(0, type.getDeclaredConstructor(type.getEnclosingClass()));
            constructors.add(0, type.getDeclaredConstructor());
            for (Constructor<?> each : constructors) each.setAccessible(true);
        }

        /** As on the judge, each call has an object of its own. Making that is part of the work. */
        Object call(Object[] lists) throws ReflectiveOperationException {
            Object self = null;
            for (Constructor<?> each : constructors)
                self = self == null ? each.newInstance() : each.newInstance(self);
            return method.invoke(self, lists);
        }
    }

    /** The one in class Solution, as on the judge, or else the only one. Otherwise null. */
    private static Method find(int lists) throws ClassNotFoundException {
        Class<?>[] parameters = new Class<?>[ lists ];
        Arrays.fill(parameters, String[].class);
        Serve loader = new Serve();
        List<Method> found = new ArrayList<>();
        for (String name : CLASSES.keySet()) {
            for (Method method : loader.loadClass(name).getDeclaredMethods()) {
                if (!method.getName().equals("solution") || method.isBridge()) continue;
                if (!Arrays.equals(method.getParameterTypes(), parameters)) continue;
                if (Modifier.isAbstract(method.getModifiers())) continue;
                if (method.getDeclaringClass().getSimpleName().equals("Solution")) return method;
                found.add(method);
            }
        }
        return found.size() == 1 ? found.get(0) : null;
    }

    private static String show(Object value) {
        if (value instanceof Collection) return show(((Collection<?>)value).toArray());
        if (value == null || !value.getClass().isArray()) return String.valueOf(value);
        return IntStream.range(0, Array.getLength(value))
            .mapToObj(i -> show(Array.get(value, i)))
            .collect(Collectors.joining(",", "[", "]"));
    }

    private static void reply(String kind, long number, String text) {
        replies.append(kind).append(' ').append(Long.toString(number)).append(' ');
        replies.println(text.replace('\n', ' '));
    }

    private static void replyCost(long wallStart, long cpuStart) {
        long wall = System.nanoTime() - wallStart;
        long cpu = CLOCK.getCurrentThreadCpuTime() - cpuStart;
        reply("cost", wall, Long.toString(cpu));
        if (wall > SLOW_NS) replies.flush();
    }

    private static void replyError(Throwable thrown) {
        Throwable error = thrown;
        while (error instanceof InvocationTargetException || error instanceof
                                                                 ExceptionInInitializerError)
            error = error.getCause();
        IntStream lines = Arrays.stream(error.getStackTrace())
                              .filter(frame -> source.equals(frame.getFileName()))
                              .mapToInt(StackTraceElement::getLineNumber);
        if (position >= 0) reply("at", position, "");
        reply("exception", Math.max(lines.findFirst().orElse(0), 0),
              error.getClass().getName() + " " + Objects.toString(error.getMessage(), ""));
    }

    /** The process's clock moves only in ticks here, so gridmill adds the other threads' time. */
    private static void replyDone() {
        PRINTS.flush();
        reply("thread", CLOCK.getCurrentThreadCpuTime(), "");
        reply("done", 0, "");
        replies.flush();
    }

    private static void solve(Instance asked) throws ReflectiveOperationException {
        Entry entry = new Entry(asked.lists.length);
        long cpu = CLOCK.getCurrentThreadCpuTime(), wall = System.nanoTime();
        Object value = entry.call(asked.lists);
        if (value instanceof Collection) value = ((Collection<?>)value).toArray(); // it may be lazy
        replyCost(wall, cpu);
        reply("answer", 0, show(value));
    }

    /** Each answer is compared at once, since the next call may reuse its array. */
    private static boolean callGroup(int first, int count) throws ReflectiveOperationException {
        Object[][] arguments = new Object[count][];
        for (int i = 0; i < count; i++)
            arguments[i] = KEPT.get((first + i) % KEPT.size()).copyLists();
        long cpu = CLOCK.getCurrentThreadCpuTime(), wall = System.nanoTime();
        for (int i = 0; i < count; i++) {
            position = (first + i) % KEPT.size();
            Object value = warm.call(arguments[i]);
            if (KEPT.get(position).hasAnswer(value)) continue;
            reply("at", position, "");
            reply("answer", 0, show(value));
            return false;
        }
        replyCost(wall, cpu);
        return true;
    }

    private static void timeCalls(int first, int calls, int group)
        throws ReflectiveOperationException {
        if (warm == null) warm = new Entry(KEPT.get(0).lists.length);
        for (int done = 0; done < calls; done += group)
            if (!callGroup(first + done, Math.min(group, calls - done))) return;
    }

    private static void serve() throws IOException, ClassNotFoundException {
        BufferedReader requests = new BufferedReader(new FileReader("/dev/fd/3"));
        reply("started", 0, "");
        reply("ready", (find(1) == null ? 0 : 1) + (find(2) == null ? 0 : 2), "");
        replyDone();
        for (String line; (line = requests.readLine()) != null;) {
            Instance asked = new Instance(line);
            if (asked.verb.equals("keep")) {
                KEPT.add(asked);
                continue;
            }
            try {
                if (asked.verb.equals("solve"))
                    solve(asked);
                else
                    timeCalls(asked.numbers[0], asked.numbers[1], asked.numbers[2]);
            } catch (Throwable thrown) {
                replyError(thrown);
            }
            replyDone();
        }
    }

    public static void main(String[] arguments) throws IOException {
        Path root = Path.of(arguments[0]);
        if (!Files.isDirectory(root))
            root = FileSystems.newFileSystem(root, (ClassLoader)null).getPath("/");
        for (Path file : Files.walk(root).toArray(Path[] ::new)) {
            String name = root.relativize(file).toString().replace('/', '.');
            if (name.matches("(?!kotlin\\.|gridmill\\.Serve|META-INF).*\\.class"))
                CLASSES.put(name.replaceAll("\\.class$", ""), Files.readAllBytes(file));
        }
        source = arguments[1];
        replies = new PrintStream(new BufferedOutputStream(new FileOutputStream("/dev/fd/4")),
                                  false, "UTF-8");
        System.setOut(PRINTS);
        System.setErr(PRINTS);
        Runnable serving = () -> {
            try {
                serve();
            } catch (IOException | ClassNotFoundException failure) {
                reply("missing", 0, failure.toString());
                replies.flush();
            }
        };
        new Thread(null, serving, "main", STACK_BYTES).start();
    }
}
