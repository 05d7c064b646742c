package dev.lanewise.core.bytecode;

/** The lines and the names of locals that a method's attributes give. */
final class DebugInfo {
    private static final int LINE_BYTES = 4;
    private static final int VARIABLE_BYTES = 10;

    private final RawMethod method;
    private final RawClass file;

    /** By {@code pc}, the line, or 0. */
    private final char[] lines;

    DebugInfo(RawMethod method) {
        this.method = method;
        file = method.file();
        lines = new char[method.size()];
        for (int table : method.attributes("LineNumberTable")) {
            for (int row = table + 8; row < file.nextAttribute(table); row += LINE_BYTES) {
                lines[file.u2(row)] = (char) file.u2(row + 2);
            }
        }
        for (int pc = 1; pc < lines.length; pc++) {
            if (lines[pc] == 0) {
                lines[pc] = lines[pc - 1];
            }
        }
    }

    /** 0 if unknown. */
    int lineAt(int pc) {
        return lines[pc];
    }

    /** What the source calls a slot just before an instruction, or the empty string. */
    String nameOf(int slot, int pc) {
        for (int table : method.attributes("LocalVariableTable")) {
            for (int row = table + 8; row < file.nextAttribute(table); row += VARIABLE_BYTES) {
                int start = file.u2(row);
                if (file.u2(row + 8) == slot && start <= pc && pc < start + file.u2(row + 2)) {
                    return file.utf8(row + 4);
                }
            }
        }
        return "";
    }
}
