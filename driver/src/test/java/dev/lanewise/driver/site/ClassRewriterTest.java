package dev.lanewise.driver.site;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.Outcome;
import dev.lanewise.driver.site.ClassRewriter.FoundLoop;
import dev.lanewise.driver.site.ClassRewriter.Rewritten;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's own parser and verifier check what the rewriter makes of the JDK's classes. */
class ClassRewriterTest {
    private static final String HOLDER = "p/H\u00f6lder\u0000\u4e00";

    private static final GatedCalls.Directory DIRECTORY =
            new GatedCalls.Directory() {
                @Override
                public Optional<String> obstacle() {
                    return Optional.empty();
                }

                @Override
                public GatedCalls.Address addressOf(int site) {
                    return new GatedCalls.Address(HOLDER, site * 37 % Short.MAX_VALUE);
                }
            };

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rewrittenClassesVerifyAndKeepTheirLines(boolean gated) throws IOException {
        SiteCalls calls =
                gated ? new GatedCalls("p/Gates", DIRECTORY) : new HolderCalls(HOLDER, _ -> true);
        List<FoundLoop> loops = new ArrayList<>();
        for (Path file : classFiles()) {
            byte[] original = Files.readAllBytes(file);
            Rewritten rewritten = ClassRewriter.rewrite(original, calls, true);
            if (rewritten.bytes().isPresent()) {
                ClassModel before = ClassFile.of().parse(original);
                ClassModel after = ClassFile.of().parse(rewritten.bytes().orElseThrow());
                assertEquals(List.of(), ClassFile.of().verify(after), file.toString());
                for (int i = 0; i < before.methods().size(); i++) {
                    List<String> old = callsOf(before.methods().get(i));
                    List<String> kept = new ArrayList<>(callsOf(after.methods().get(i)));
                    kept.retainAll(old);
                    // The copies of tails follow the original code.
                    assertEquals(old, kept.subList(0, old.size()), file.toString());
                }
                loops.addAll(rewritten.loops());
            }
        }
        long called = loops.stream().filter(it -> it.call() instanceof Outcome.Done<?>).count();
        long reentered = loops.stream().filter(FoundLoop::isReentered).count();
        assertTrue(called > 500 && reentered > 20, called + " calls, " + reentered + " reentries");
    }

    private static List<Path> classFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.base/java")))) {
            return files.filter(file -> file.toString().endsWith(".class")).toList();
        }
    }

    /** Each call of a method that inserted code cannot name, with its source line. */
    private static List<String> callsOf(MethodModel method) {
        List<String> calls = new ArrayList<>();
        int line = 0;
        for (CodeElement element :
                method.code().map(code -> code.elementList()).orElse(List.of())) {
            if (element instanceof LineNumber number) {
                line = number.line();
            } else if (element instanceof InvokeInstruction call
                    && !call.name().stringValue().matches("invokeExact|.*BitsTo.*")) {
                calls.add(call.owner().asInternalName() + call.name() + ":" + line);
            }
        }
        return calls;
    }
}
