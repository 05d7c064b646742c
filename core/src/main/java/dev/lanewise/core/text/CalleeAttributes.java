package dev.lanewise.core.text;

import dev.lanewise.core.ir.Callee;
import dev.lanewise.core.ir.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates between a {@link Callee} and the attributes of a call. */
final class CalleeAttributes {
    private static final String VARIANTS = "vector-function-abi-variant";

    /** The vector function ABI's name for a variant that has no mask and takes only vectors. */
    private static final Pattern UNMASKED =
            Pattern.compile("_ZGV(_LLVM_|[bcden])N([0-9]{1,3})(v+)_[^(]+(?:\\(([^\\x00]+)\\))?");

    private CalleeAttributes() {}

    static Callee.Purity purity(Attributes attributes) {
        if (!attributes.value("memory").equals("none")) {
            return Callee.Purity.NONE;
        }
        if (attributes.has("speculatable")) {
            return Callee.Purity.TOTAL;
        }
        boolean returns = attributes.has("nounwind") && attributes.has("willreturn");
        return returns ? Callee.Purity.PURE : Callee.Purity.NONE;
    }

    /** Variants of other shapes are only offers, and are passed over. */
    static List<Callee.Variant> variants(Attributes attributes, int parameters) {
        List<Callee.Variant> variants = new ArrayList<>();
        for (String mangled : attributes.value(VARIANTS).split(",", -1)) {
            Matcher found = UNMASKED.matcher(mangled);
            if (!found.matches() || found.group(3).length() != parameters) {
                continue;
            }
            int lanes = Integer.parseInt(found.group(2));
            String name = Objects.requireNonNullElse(found.group(4), mangled);
            // LLVM's own token names no instruction set, but the function's name often does.
            boolean byName = found.group(1).length() > 1 && name.matches("_ZGV[a-z].*");
            int bits =
                    switch (byName ? name.substring(4, 5) : found.group(1)) {
                        case "c", "d" -> 256;
                        case "e" -> 512;
                        default -> 128;
                    };
            if (lanes > 1 && Integer.bitCount(lanes) == 1) {
                variants.add(new Callee.Variant(Symbol.external(name), lanes, bits));
            }
        }
        return List.copyOf(variants);
    }

    /** The attributes, each after a space. LLVM takes {@code speculatable} on no call. */
    static String spell(Callee callee, int parameters) {
        String purity =
                callee.purity() == Callee.Purity.NONE ? "" : " nounwind willreturn memory(none)";
        if (callee.variants().isEmpty() || !(callee.symbol() instanceof Symbol scalar)) {
            return purity;
        }
        List<String> names = new ArrayList<>();
        for (Callee.Variant it : callee.variants()) {
            String set = it.registerBits() == 512 ? "e" : it.registerBits() == 256 ? "d" : "_LLVM_";
            String shape = set + "N" + it.lanes() + "v".repeat(parameters);
            names.add("_ZGV" + shape + "_" + scalar.name() + "(" + it.symbol().name() + ")");
        }
        return purity + " \"" + VARIANTS + "\"=" + Syntax.identifier(String.join(",", names));
    }
}
