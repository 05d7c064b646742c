package dev.lanewise.codegen.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.MachineCode;
import dev.lanewise.codegen.Relocation;
import dev.lanewise.codegen.target.CallLowering;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Symbol;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes an object as a relocatable, 64-bit, little-endian ELF file. */
final class ElfWriter {
    private static final byte[] IDENTITY = {0x7F, 'E', 'L', 'F', 2, 1, 1};
    private static final int IDENTITY_BYTES = 16;
    private static final int HEADER_BYTES = 64;

    /** The size of a symbol, and of a relocation too. */
    private static final int ENTRY_BYTES = 24;

    // Types of section.
    private static final int PROGBITS = 1;
    private static final int SYMTAB = 2;
    private static final int STRTAB = 3;
    private static final int RELA = 4;
    private static final int NOBITS = 8;

    // Types of symbol.
    private static final int NO_TYPE = 0;
    private static final int OBJECT = 1;
    private static final int FUNCTION = 2;

    private static final class Section {
        final String name;
        final int type;
        final ByteArrayOutputStream contents = new ByteArrayOutputStream();
        final List<Relocation> relocations = new ArrayList<>();
        long flags;
        long size;
        int alignment = 1;
        int link;
        int info;

        Section(String name, int type) {
            this.name = name;
            this.type = type;
        }

        /** Pads to an alignment, and tells where the next bytes will go. */
        long align(int to) {
            alignment = Math.max(alignment, to);
            long padding = -size & (to - 1);
            if (type == NOBITS) {
                size += padding;
            } else {
                append(new byte[(int) padding]);
            }
            return size;
        }

        void append(byte[] bytes) {
            contents.writeBytes(bytes);
            size += bytes.length;
        }
    }

    private record Entry(Symbol symbol, int type, int section, long offset, long size) {}

    private final CallLowering<?> machine;
    private final List<Section> sections = new ArrayList<>(List.of(new Section("", 0)));
    private final Map<SectionKind, Section> byKind = new HashMap<>();
    private final Section strings = new Section(".strtab", STRTAB);
    private final List<Entry> entries = new ArrayList<>();

    ElfWriter(CallLowering<?> machine) {
        this.machine = machine;
        for (SectionKind kind : SectionKind.values()) {
            Section section =
                    new Section(kind.title, kind == SectionKind.ZEROS ? NOBITS : PROGBITS);
            kind.flags.chars().forEach(flag -> section.flags |= 1L << "wax".indexOf(flag));
            byKind.put(kind, section);
            sections.add(section);
        }
        string("");
    }

    byte[] write(ObjectFile object) {
        object.functions().forEach(this::add);
        object.variables().forEach(this::add);
        object.imports().forEach(symbol -> entries.add(new Entry(symbol, NO_TYPE, 0, 0, 0)));
        addTables();
        return file();
    }

    private void add(ObjectFile.Code function) {
        byte[] bytes = function.code().bytes();
        Section text =
                define(function.symbol(), SectionKind.TEXT, MachineCode.ALIGNMENT, bytes.length);
        function.code().relocations().forEach(it -> text.relocations.add(it.movedBy(text.size)));
        text.append(bytes);
    }

    private void add(IrModule.Variable variable) {
        Section data =
                define(
                        variable.symbol(),
                        SectionKind.of(variable),
                        variable.alignment(),
                        variable.size());
        for (IrModule.Pointer it : variable.pointers()) {
            data.relocations.add(
                    new Relocation(
                            data.size + it.offset(),
                            it.target().name(),
                            machine.pointerRelocation(),
                            it.addend()));
        }
        if (data.type == NOBITS) {
            data.size += variable.size();
        } else {
            data.append(variable.bytes(0, variable.size()));
        }
    }

    private Section define(Symbol symbol, SectionKind kind, int alignment, long size) {
        Section section = requireNonNull(byKind.get(kind));
        int type = kind == SectionKind.TEXT ? FUNCTION : OBJECT;
        entries.add(
                new Entry(symbol, type, sections.indexOf(section), section.align(alignment), size));
        return section;
    }

    /** Local symbols come first, and the table's header says where they end. */
    private void addTables() {
        entries.sort(Comparator.comparing(it -> it.symbol.binding() != Symbol.Binding.LOCAL));
        Section symbols = table(".symtab", SYMTAB);
        symbols.append(new byte[ENTRY_BYTES]);
        symbols.info = 1;
        Map<String, Long> numbers = new HashMap<>();
        for (Entry entry : entries) {
            numbers.put(entry.symbol.name(), symbols.size / ENTRY_BYTES);
            symbols.info += entry.symbol.binding() == Symbol.Binding.LOCAL ? 1 : 0;
            symbols.append(encode(entry));
        }
        for (SectionKind kind : SectionKind.values()) {
            Section patched = requireNonNull(byKind.get(kind));
            if (!patched.relocations.isEmpty()) {
                Section table = table(".rela" + patched.name, RELA);
                table.link = sections.indexOf(symbols);
                table.info = sections.indexOf(patched);
                for (Relocation it : patched.relocations) {
                    long what =
                            requireNonNull(numbers.get(it.symbol())) << Integer.SIZE | it.type();
                    table.append(
                            buffer(ENTRY_BYTES)
                                    .putLong(it.offset())
                                    .putLong(what)
                                    .putLong(it.addend())
                                    .array());
                }
            }
        }
        symbols.link = sections.size();
        sections.add(strings);
    }

    private byte[] encode(Entry entry) {
        int binding =
                switch (entry.symbol.binding()) {
                    case LOCAL -> 0;
                    case GLOBAL -> 1;
                    case WEAK -> 2;
                };
        int visibility =
                switch (entry.symbol.visibility()) {
                    case DEFAULT -> 0;
                    case HIDDEN -> 2;
                    case PROTECTED -> 3;
                };
        return buffer(ENTRY_BYTES)
                .putInt(string(entry.symbol.name()))
                .put((byte) (binding << 4 | entry.type))
                .put((byte) visibility)
                .putShort((short) entry.section)
                .putLong(entry.offset)
                .putLong(entry.size)
                .array();
    }

    private Section table(String name, int type) {
        Section table = new Section(name, type);
        table.alignment = Long.BYTES;
        sections.add(table);
        return table;
    }

    private int string(String text) {
        int offset = (int) strings.size;
        strings.append((text + "\0").getBytes(UTF_8));
        return offset;
    }

    /** The file's header, the sections' headers, and then their contents. */
    private byte[] file() {
        List<Integer> names = sections.stream().map(section -> string(section.name)).toList();
        ByteBuffer headers = buffer(HEADER_BYTES * (1 + sections.size()));
        headers.put(Arrays.copyOf(IDENTITY, IDENTITY_BYTES))
                .putShort((short) 1) // Relocatable.
                .putShort((short) machine.elfMachine())
                .putInt(1) // The version.
                .putLong(0) // No entry point.
                .putLong(0) // No program headers.
                .putLong(HEADER_BYTES)
                .putInt(0)
                .putShort((short) HEADER_BYTES)
                .putInt(0)
                .putShort((short) HEADER_BYTES)
                .putShort((short) sections.size())
                .putShort((short) sections.indexOf(strings))
                .position(2 * HEADER_BYTES);
        Section file = new Section("", PROGBITS);
        file.append(new byte[headers.capacity()]);
        for (int i = 1; i < sections.size(); i++) {
            Section section = sections.get(i);
            headers.putInt(names.get(i))
                    .putInt(section.type)
                    .putLong(section.flags)
                    .putLong(0) // No address yet.
                    .putLong(file.align(section.alignment))
                    .putLong(section.size)
                    .putInt(section.link)
                    .putInt(section.info)
                    .putLong(section.alignment)
                    .putLong(section.type == SYMTAB || section.type == RELA ? ENTRY_BYTES : 0);
            file.append(section.contents.toByteArray());
        }
        byte[] bytes = file.contents.toByteArray();
        headers.get(0, bytes, 0, headers.capacity());
        return bytes;
    }

    private static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
