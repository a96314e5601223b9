package gridmill;

import java.io.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/**
 * Serves Java or Kotlin; driver.h has the protocol. Each case gets a new class loader, and so fresh
 * static fields. The arguments are the classes' folder or jar, and the name of their source.
 */
final class Serve extends ClassLoader {
    private static final Map<String, byte[]> CLASSES = new TreeMap<>();
    private static final PrintStream PRINTS = new PrintStream(
        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
    private static BufferedReader cases;
    private static PrintStream replies;

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = CLASSES.get(name);
        if (bytes == null) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }

    private static void reply(String kind, long number, Object text) {
        PRINTS.flush();
        replies.println(kind + " " + number + " " + text.toString().replace('\n', ' '));
        replies.flush();
    }

    private static int rank(Method method) {
        return (System.getenv("LISTS").equals("" + method.getParameterCount()) ? 2 : 0) +
            (System.getenv("OWNER").equals(method.getDeclaringClass().getSimpleName()) ? 1 : 0);
    }

    /** The method that is most like the definition that was chosen, or null. */
    private static Method findEntry() throws ClassNotFoundException {
        Serve loader = new Serve();
        Method entry = null;
        for (String name : CLASSES.keySet())
            for (Method method : loader.loadClass(name).getDeclaredMethods())
                if (method.getName().equals("solution") && method.getParameterCount() > 0 &&
                    Arrays.stream(method.getParameterTypes()).allMatch(String[].class ::equals) &&
                    (entry == null || rank(method) > rank(entry)))
                    entry = method;
        return entry;
    }

    /** An inner class's constructor takes an instance of the outer one. */
    private static Object instantiate(Class<?> type) throws ReflectiveOperationException {
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Constructor<?> constructor = inner ? type.getDeclaredConstructor(type.getEnclosingClass())
                                           : type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return inner ? constructor.newInstance(instantiate(type.getEnclosingClass()))
                     : constructor.newInstance();
    }

    private static String show(Object value) {
        if (value == null || !value.getClass().isArray()) return String.valueOf(value);
        return IntStream.range(0, Array.getLength(value))
            .mapToObj(i -> show(Array.get(value, i)))
            .collect(Collectors.joining(",", "[", "]"));
    }

    private static void call(String line, String source) {
        try {
            Object[] lists = Arrays.stream(line.split("\\|", -1))
                                 .skip(1)
                                 .map(part -> part.isEmpty() ? new String[0] : part.split(" "))
                                 .toArray();
            Method entry = findEntry();
            entry.setAccessible(true);
            boolean isStatic = Modifier.isStatic(entry.getModifiers());
            Object self = isStatic ? null : instantiate(entry.getDeclaringClass());
            reply("start", 0, "");
            cases.readLine();
            long start = System.nanoTime();
            Object value = entry.invoke(self, lists);
            reply("stop", System.nanoTime() - start, "");
            cases.readLine();
            reply("answer", 0, show(value));
        } catch (Throwable thrown) {
            Throwable error = thrown;
            while (error instanceof InvocationTargetException || error instanceof
                                                                     ExceptionInInitializerError)
                error = error.getCause();
            IntStream lines = Arrays.stream(error.getStackTrace())
                                  .filter(frame -> source.equals(frame.getFileName()))
                                  .mapToInt(StackTraceElement::getLineNumber);
            reply("exception", Math.max(lines.findFirst().orElse(0), 0), error);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path root = Path.of(arguments[0]);
        if (!Files.isDirectory(root))
            root = FileSystems.newFileSystem(root, (ClassLoader)null).getPath("/");
        for (Path file : Files.walk(root).toArray(Path[] ::new)) {
            String name = root.relativize(file).toString().replace('/', '.');
            if (name.matches("(?!kotlin\\.|gridmill\\.Serve|META-INF).*\\.class"))
                CLASSES.put(name.replaceAll("\\.class$", ""), Files.readAllBytes(file));
        }
        cases = new BufferedReader(new FileReader("/dev/fd/3"));
        replies = new PrintStream(new BufferedOutputStream(new FileOutputStream("/dev/fd/4")),
                                  false, "UTF-8");
        System.setOut(PRINTS);
        System.setErr(PRINTS);
        reply("started", 0, "");
        Method entry = findEntry();
        reply("ready", entry == null ? 0 : entry.getParameterCount(), "");
        for (String line; (line = cases.readLine()) != null; reply("done", 0, "")) {
            String thisCase = line;
            Thread caller = new Thread(null, () -> call(thisCase, arguments[1]), "main", 8 << 20);
            caller.start();
            caller.join();
        }
    }
}
