package dev.lanewise.driver;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which part of Lanewise may know of which. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT =
            new ClassFileImporter()
                    .withImportOption(location -> hasMainSource(location.asURI().toString()))
                    .importPackages("dev.lanewise", "example");

    /** Tells the product's classes from those of tests, which test jars put on the class path. */
    private static boolean hasMainSource(String classFile) {
        String source = classFile.replaceAll(".*/((?:dev/lanewise|example)/[^$.]*).*", "$1.java");
        return Stream.of(new File("..").listFiles())
                .anyMatch(module -> new File(module, "src/main/java/" + source).exists());
    }

    private static String[] packages(String names) {
        return Stream.of(names.split(" "))
                .map(name -> "dev.lanewise." + name + "..")
                .toArray(String[]::new);
    }

    /** So the vectorizer names no back end, and a back end sees no recipe. */
    @ParameterizedTest
    @CsvSource({
        "core, vplan transforms codegen runtime api driver",
        "vplan, transforms codegen runtime api driver",
        "transforms, codegen runtime api driver",
        "codegen, vplan transforms runtime api driver",
        "codegen.x86, codegen.aarch64",
        "codegen.aarch64, codegen.x86",
        "api, driver",
        "driver, vplan codegen.x86 codegen.aarch64"
    })
    void arrowsPointOneWay(String part, String unknownToIt) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(part))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(unknownToIt))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({
        "org.objectweb.asm.., core.bytecode driver.site driver.aot prelink",
        "com.github.icedland.., codegen.x86",
        "picocli.., driver.cli"
    })
    void librariesStayInTheirPlace(String library, String users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(users))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PRODUCT);
    }

    @Test
    void theRuntimeAndTheDemoNeedOnlyTheJdk() {
        for (String part : List.of("dev.lanewise.runtime..", "example..")) {
            classes()
                    .that()
                    .resideInAPackage(part)
                    .should()
                    .onlyDependOnClassesThat()
                    .resideInAnyPackage(
                            part, "java..", "com.sun.management", "org.jspecify.annotations")
                    .check(PRODUCT);
        }
    }
}
