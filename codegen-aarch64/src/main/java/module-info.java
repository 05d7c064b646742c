/** The NEON and SVE back end. */
@SuppressWarnings("module") // The API is built later.
module dev.lanewise.codegen.aarch64 {
    requires dev.lanewise.codegen;

    exports dev.lanewise.codegen.aarch64 to
            dev.lanewise.api;

    // For the .cpu files.
    opens dev.lanewise.codegen.aarch64 to
            dev.lanewise.codegen;
}
