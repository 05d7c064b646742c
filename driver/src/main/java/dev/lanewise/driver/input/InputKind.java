package dev.lanewise.driver.input;

import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;

/** The kinds of file that a command may name. */
public enum InputKind {
    FOLDER,
    JAR,
    CLASS,
    JAVA,
    LLVM_IR;

    /** Fails unless the file is there, can be read, and is of a known kind. */
    public static InputKind of(Path input) {
        BasicFileAttributes attributes;
        try {
            attributes = Files.readAttributes(input, BasicFileAttributes.class);
            input.getFileSystem().provider().checkAccess(input, AccessMode.READ);
        } catch (IOException e) {
            throw Failure.of(input, "read", e);
        }
        if (attributes.isDirectory()) {
            return FOLDER;
        }
        if (attributes.isRegularFile() && attributes.size() == 0) {
            throw Failure.of(input, "the file is empty");
        }
        return switch (extension(input)) {
            case "jar", "zip" -> JAR;
            case "class" -> CLASS;
            case "java" -> JAVA;
            case "ll" -> LLVM_IR;
            default ->
                    throw Failure.of(
                            input,
                            "not a jar, a folder of classes, a .class, a .java or a .ll file");
        };
    }

    static String extension(Path file) {
        String name = file.toString();
        return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }

    boolean holdsPackages() {
        return this == FOLDER || this == JAR;
    }
}
