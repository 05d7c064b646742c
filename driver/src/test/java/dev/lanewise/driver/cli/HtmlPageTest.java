package dev.lanewise.driver.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The page of {@code explain --format html}, as a reader meets it in a browser. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HtmlPageTest extends CliFixture {
    private static final int WIDE = 1400;
    private static final int NARROW = 380;

    private static final String KERNELS =
            """
            class Kernels {
                int distance(byte[] a, byte[] b, int n) {
                    int sum = 0;
                    for (int i = 0; i < n; i++) {
                        sum += Math.abs((a[i] & 0xFF) - (b[i] & 0xFF));
                    }
                    return sum;
                }

                float total(float[] values) {
                    float total = 0;
                    for (float value : values) total += value;
                    return total;
                }

                void convolve(double[] in, double[] weights, double[] out) {
                    for (int i = 0; i < out.length; i++) {
                        double sum = 0;
                        for (int j = 0; j < weights.length; j++) sum += in[i + j] * weights[j];
                        out[i] = sum;
                    }
                }
            }
            """;

    /** Lists the boxes of the graph that overlap a sibling, or stick out of the box around them. */
    private static final String MISPLACED =
            """
            const parts = all('.operation, .block, .region').map(it => ({
              it,
              around: it.parentNode.closest('.block, .region'),
              box: it.firstChild.getBoundingClientRect(),
            }));
            const holds = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
            const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
            parts.filter(a => (a.around && !holds(a.around.firstChild.getBoundingClientRect(), a.box))
                    || parts.some(b => a !== b && a.around === b.around && meets(a.box, b.box)))
                .map(part => part.it.textContent).join()
            """;

    private Browser browser;
    private Path kernels;

    @BeforeAll
    void start(@TempDir Path shared) throws IOException {
        browser = new Browser(shared.resolve("profile"));
        kernels = page(Files.writeString(shared.resolve("Kernels.java"), KERNELS));
    }

    @AfterEach
    void thePageRaisedNoErrorAndFetchedNothing() {
        assertEquals("0", browser.evaluate("performance.getEntriesByType('resource').length"));
        assertEquals(List.of(), browser.takeComplaints());
    }

    @AfterAll
    void stop() throws IOException {
        if (browser != null) {
            browser.close();
        }
    }

    private static Path page(Path input, Object... options) {
        Path page = input.resolveSibling("report.html");
        Stream<Object> command =
                Stream.of("explain", input, "--target=x86-64-v3", "--format=html", "-o", page);
        assertEquals(
                "", lanewise(Stream.concat(command, Stream.of(options)).toArray()).successfulOut());
        return page;
    }

    private void awaitRows(String methods) {
        browser.await("texts('#loops .method') === '" + methods + "'");
    }

    private void awaitLoop(String id, String view) {
        browser.awaitElement("#loop[data-loop='" + id + "'][data-view=" + view + "]:not([hidden])");
    }

    private void show(String view) {
        browser.click("#tab-" + view);
        browser.awaitElement("#loop[data-view=" + view + "]");
    }

    @Test
    void sortsAndFilters() {
        browser.open(kernels, "", WIDE);
        awaitRows("distance:4|total:12|convolve:17|convolve:19");
        assertContains(browser.texts("#overview"), "33.3%", "1 of 3 innermost loops");
        browser.click("#sort-lanes button");
        awaitRows("distance:4|convolve:17|total:12|convolve:19");
        browser.click("#sort-lanes button");
        awaitRows("total:12|convolve:19|convolve:17|distance:4");
        browser.click(".causes button");
        awaitRows("total:12|convolve:19");
        browser.press("/");
        browser.type("kernels DOUBLE");
        awaitRows("convolve:19");
    }

    @Test
    void aLoopShowsItsSourcePlanCostsPassesAndAssembly() {
        browser.open(kernels, "", WIDE);
        browser.click("#loops tbody td.gain");
        awaitLoop("Kernels.distance:4", "plan");
        assertContains(browser.texts("#verdict"), "vectorized", "32 lanes", "the speed of");
        assertContains(browser.texts("#source .header"), "for (int i = 0; i < n; i++) {");
        assertContains(browser.texts(".region .operation .word"), "load", "uabd", "dot");
        assertTrue(browser.count(".edge.back[data-to^='%sum']") > 0);
        browser.click(".operation.vector");
        browser.await("texts('#source .pointed').includes('Math.abs')");

        show("costs");
        assertContains(browser.texts("#costs .best td"), "partialchosen|32|");
        assertContains(browser.texts("#costs th"), "Vector, of 16");
        assertContains(browser.texts("#costs td"), "plain", "scalar loop");

        show("passes");
        assertContains(browser.texts(".rail .idle"), "nested-sums");
        assertEquals(1, browser.texts(".rail li").split("widen", -1).length - 1);
        browser.evaluate(
                "all('.rail button').find(it => it.textContent.startsWith('idioms')).click()");
        browser.await("texts('.added').includes('uabd')");
        assertContains(browser.texts(".removed"), "abs");
        assertFalse(browser.texts(".added, .removed").contains("load"));

        show("assembly");
        assertContains(browser.texts(".looped"), "vpsadbw");
    }

    @Test
    void regionsNestAndNothingOverlaps() {
        browser.open(kernels, "loop=Kernels.convolve:17", WIDE);
        awaitLoop("Kernels.convolve:17", "plan");
        assertTrue(browser.count(".region .region .operation") > 0);
        assertEquals("", browser.evaluate(MISPLACED));
        browser.click(".toolbar input");
        assertEquals(0, browser.count(".fold[aria-expanded=false]"));
        assertEquals("", browser.evaluate(MISPLACED));
    }

    @Test
    void theKeyboardAndTheAddressReachEveryLoop() {
        browser.open(kernels, "loop=Kernels.distance:4&view=passes&pass=widen", WIDE);
        awaitLoop("Kernels.distance:4", "passes");
        assertContains(browser.texts(".added"), "<VF x i8>");
        browser.press("2");
        awaitLoop("Kernels.distance:4", "costs");
        browser.press("j");
        browser.awaitElement("#loop[data-loop='Kernels.total:12']");
        assertContains(browser.texts("#verdict"), "must keep its order", "reassociate=Kernels");
        browser.evaluate("history.back()");
        awaitLoop("Kernels.distance:4", "costs");
        browser.press("Escape");
        browser.await("document.activeElement.textContent === 'Kernelsdistance:4'");
    }

    @Test
    void fitsANarrowWindowInEitherTheme() {
        String overflows =
                "all('html, #summary, #loop').some(it => it.scrollWidth > it.clientWidth)";
        browser.open(kernels, "", NARROW);
        assertEquals("false", browser.evaluate(overflows));
        browser.click("#loops a");
        awaitLoop("Kernels.distance:4", "plan");
        for (String view : List.of("costs", "passes", "assembly", "plan")) {
            show(view);
            assertEquals("false", browser.evaluate(overflows), view);
        }
        String background = "getComputedStyle(document.body).backgroundColor";
        String before = browser.evaluate(background);
        browser.click("#theme");
        assertNotEquals(before, browser.evaluate(background));
    }

    @Test
    void aLongTableGrowsAsItIsRead() throws IOException {
        String loops = "while (n > 0) n = Integer.parseInt(\"\" + n);\n".repeat(50);
        List<String> methods =
                IntStream.range(0, 10)
                        .mapToObj(i -> "void f" + i + "(int n) {" + loops + "}")
                        .toList();
        browser.open(
                page(write("Many.java", "class Many {" + String.join("", methods) + "}")),
                "",
                WIDE);
        assertEquals("500 loops", browser.texts("#count"));
        assertEquals(200, browser.count("#loops tbody tr"));
        browser.evaluate("all('#more')[0].scrollIntoView()");
        browser.await("all('#loops tbody tr').length > 200");
    }

    @Test
    void llvmIrHasTheSameViews() throws IOException {
        browser.open(page(write("clear.ll", CLEAR)), "loop=clear.ll.clear:5&view=assembly", WIDE);
        awaitLoop("clear.ll.clear:5", "assembly");
        assertContains(browser.texts("#source"), "store i32 7");
        assertContains(browser.texts(".looped"), "ymm");
        assertEquals(0, browser.count("[role=tab]:disabled"));
    }

    @Test
    void namesStayText() throws IOException {
        browser.open(page(OddNames.jar(folder), "--force"), "", WIDE);
        assertContains(browser.texts("#loops .method"), OddNames.SHOWN);
        browser.click("#loops a");
        browser.awaitElement("#loop[data-view=plan]");
        assertContains(browser.texts("#loop h2"), OddNames.CLASS_SHOWN + ".m" + OddNames.SHOWN);
        assertContains(browser.texts("#source"), OddNames.SOURCE_SHOWN);
        assertContains(browser.texts("#verdict"), "v" + OddNames.SHOWN);
        assertContains(
                browser.evaluate("all('.operation').map(it => it.ariaLabel)"),
                "</script><img src=x>");
        assertTrue(browser.count(".edge.back[data-to*='</script>']") > 0);
        for (String view : List.of("passes", "assembly")) {
            show(view);
            assertContains(browser.texts(".view"), "</script><img src=x>");
            assertEquals(0, browser.count("img"));
        }
    }
}
