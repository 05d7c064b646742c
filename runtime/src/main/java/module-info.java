/** Detects the processor and runs machine code. This is the module that needs native access. */
module dev.lanewise.runtime {
    requires static jdk.management;
    requires static org.jspecify;

    exports dev.lanewise.runtime;
}
