package dev.lanewise.driver.aot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The names of what is added to one jar. They come from all that the output depends on, so no two
 * jars share a package, and a class never calls the holder that was written for another version.
 */
record Names(String digest) {
    private static final int DIGEST_BYTES = 10;
    private static final int HOLDER_DIGITS = 8;
    private static final String RUNTIME = "dev/lanewise/jar";
    private static final Pattern IN_RUNTIME = Pattern.compile(RUNTIME + "\\p{XDigit}{20}/[^/]*");

    /** Lists the packages that the jar had, which a later run leaves alone. */
    private static final String PACKAGES = "packages.txt";

    static Names of(List<JarClass> classes, Settings settings, RuntimeClasses runtime) {
        String origin = Names.class.getPackage().getImplementationVersion() + " " + settings;
        return new Names(
                digestOf(
                        Stream.of(
                                        Stream.of(origin.getBytes(UTF_8)),
                                        runtime.classFiles(),
                                        classes.stream().map(type -> type.bytes))
                                .flatMap(part -> part)));
    }

    private static String digestOf(Stream<byte[]> parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            parts.forEachOrdered(
                    part -> {
                        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, part.length));
                        digest.update(part);
                    });
            return HexFormat.of().formatHex(digest.digest(), 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    static boolean isRuntime(String name) {
        return IN_RUNTIME.matcher(name).matches();
    }

    static boolean isPackageList(String entry) {
        return isRuntime(entry) && entry.endsWith("/" + PACKAGES);
    }

    String runtimePackage() {
        return RUNTIME + digest;
    }

    String inRuntime(String name) {
        return runtimePackage() + "/" + name;
    }

    String packageList() {
        return inRuntime(PACKAGES);
    }

    String holderOf(String className) {
        return className + "$$Lanewise" + digest.substring(0, HOLDER_DIGITS);
    }
}
