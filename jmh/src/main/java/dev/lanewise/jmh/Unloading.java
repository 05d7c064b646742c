package dev.lanewise.jmh;

import java.io.IOException;

/**
 * Memory while a vectorized class is loaded and dropped 10,000 times: {@code scripts/bench
 * --unloading}. The loop inlines a method and writes a field, so its site has every part.
 */
public final class Unloading {
    private static final String MAIN =
            """
            import module java.base;
            import module java.management;

            public class Main {
                public static void main(String[] arguments) throws Exception {
                    URL[] path = {Main.class.getProtectionDomain().getCodeSource().getLocation()};
                    IO.println("  copies    heap MB  metaspace  code cache     RSS MB   mappings    kernels");
                    for (int copy = 1; copy <= 10_000; copy++) {
                        try (URLClassLoader loader = new URLClassLoader(path, null)) {
                            ((Runnable) loader.loadClass("Main$Plugin").getConstructor().newInstance()).run();
                        }
                        if (copy % 2000 == 0) measure(copy);
                    }
                }
                static void measure(int copy) throws Exception {
                    for (int i = 0; i < 3; i++) {
                        System.gc();
                        Thread.sleep(100);
                    }
                    var server = ManagementFactory.getPlatformMBeanServer();
                    var agent = new ObjectName("dev.lanewise:type=Agent");
                    if ((long) server.getAttribute(agent, "Compilations") < copy
                            || (long) server.getAttribute(agent, "Errors") > 0) {
                        throw new IllegalStateException("some copy was not compiled");
                    }
                    String resident = Files.readAllLines(Path.of("/proc/self/status")).stream()
                            .filter(line -> line.startsWith("VmRSS")).findFirst().orElseThrow();
                    System.out.printf(Locale.ROOT, "%8d %10.1f %10.1f %11.1f %10.1f %10d %10d%n",
                            copy,
                            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
                            megabytes("Metaspace"),
                            megabytes("Code"),
                            Long.parseLong(resident.replaceAll("[^0-9]", "")) * 1024 / 1e6,
                            Files.readAllLines(Path.of("/proc/self/maps")).size(),
                            server.getAttribute(agent, "Kernels"));
                }
                static double megabytes(String pools) {
                    return ManagementFactory.getMemoryPoolMXBeans().stream()
                            .filter(pool -> pool.getName().startsWith(pools))
                            .mapToLong(pool -> pool.getUsage().getUsed()).sum() / 1e6;
                }
                public static class Plugin implements Runnable {
                    final int[] a = new int[1000];
                    int total;
                    private int at(int i) { return a[i] + 3; }
                    public void run() {
                        for (int i = 0; i < a.length; i++) total += at(i);
                        if (total != 3000) throw new AssertionError(total);
                    }
                }
            }
            """;

    private Unloading() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (Sources sources = Sources.compile(MAIN)) {
            for (String report : new String[] {"", ",report=report.json"}) {
                String options = "compile=eager,force=true,jmx=true" + report;
                System.out.println(options);
                // A heap of a fixed size keeps the collector's moods out of the resident size.
                System.out.print(
                        sources.runWithAgent(
                                options, "-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch"));
            }
        }
    }
}
