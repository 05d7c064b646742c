package dev.lanewise.api;

import dev.lanewise.codegen.object.ObjectFile;
import dev.lanewise.transforms.Remark;
import java.util.List;
import java.util.SequencedMap;

/**
 * Functions that are ready for a linker.
 *
 * @param object gives the ELF object, or its assembly
 * @param header declares the functions to C and C++
 * @param remarks by the name of each function, what became of its loops
 */
public record CompiledLibrary(
        ObjectFile object, String header, SequencedMap<String, List<Remark>> remarks) {}
