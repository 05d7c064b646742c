package dev.lanewise.jmh;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.LoopReader;
import dev.lanewise.transforms.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** A sample of the loops of the {@link Libraries} that get a kernel, in a fixed random order. */
final class LibraryLoops {
    /** One loop in so many is tried, which leaves several hundred. */
    private static final int STRIDE = 8;

    record Sample(ClassFile.Method method, BytecodeLoop loop, CompiledLoop compiled) {}

    final LoopCompiler compiler;
    private final Linkage linkage;
    private final List<Sample> samples = new ArrayList<>();
    private int next;

    LibraryLoops(String target) throws IOException, ClassFile.MalformedException {
        compiler = new LoopCompiler(Target.parse(target), Options.DEFAULT);
        Map<String, ClassFile> classes = new LinkedHashMap<>();
        for (byte[] bytes : Libraries.classes(Libraries.jars()).values()) {
            ClassFile file = new ClassFile(bytes);
            classes.put(file.internalName(), file);
        }
        linkage =
                new ClassPathLinkage(
                        name -> Optional.ofNullable(classes.get(name)), _ -> List.of());
        int seen = 0;
        for (ClassFile file : classes.values()) {
            for (ClassFile.Method method : file.readMethods()) {
                for (BytecodeLoop loop : method.findLoops()) {
                    if (seen++ % STRIDE == 0
                            && read(loop, "loop" + seen).then(compiler::compile)
                                    instanceof Outcome.Done<CompiledLoop>(var compiled)) {
                        samples.add(new Sample(method, loop, compiled));
                    }
                }
            }
        }
        Collections.shuffle(samples, new Random(1));
    }

    /** Goes round the sample. */
    Sample next() {
        next = (next + 1) % samples.size();
        return samples.get(next);
    }

    Outcome<JavaLoop> read(BytecodeLoop loop, String name) {
        return LoopReader.read(loop, name, linkage);
    }
}
