/** The SSE, AVX2 and AVX-512 back end. */
@SuppressWarnings({"module", "requires-automatic"}) // A later module, and iced-x86, which has none.
module dev.lanewise.codegen.x86 {
    requires com.github.icedland.iced.x86;
    requires dev.lanewise.codegen;

    exports dev.lanewise.codegen.x86 to
            dev.lanewise.api;

    // For the .cpu files.
    opens dev.lanewise.codegen.x86 to
            dev.lanewise.codegen;
}
