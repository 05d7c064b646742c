package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.lanewise.testing.Tool;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Headless Chromium on local files, driven by its DevTools protocol over a pipe. */
final class Browser implements AutoCloseable {
    /** Only a browser that hangs gets this far. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Chromium takes commands on descriptor 3, and answers on 4. */
    private static final String WITH_PIPES = "exec \"$0\" \"$@\" 3<&0 4>&1 </dev/null >/dev/null";

    private static final List<String> FLAGS =
            List.of(
                    "--headless",
                    "--remote-debugging-pipe",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync");

    /** Evaluates a script, and gives its value or its error in a form that JSON leaves alone. */
    private static final String EVALUATION =
            """
            (async () => {
              const script = new TextDecoder().decode(Uint8Array.from(atob('%s'), c => c.charCodeAt(0)));
              const all = selector => [...document.querySelectorAll(selector)];
              const texts = selector => all(selector).map(it => it.textContent).join('|');
              return encodeURIComponent(await eval(script));
            })()
            """
                    .replace('\n', ' ');

    private final Process process;
    private final String session;
    private final List<String> complaints = new ArrayList<>();
    private int commands;

    Browser(Path profile) throws IOException {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", WITH_PIPES));
        command.add(Tool.CHROMIUM.path().toString());
        command.addAll(FLAGS);
        command.add("--user-data-dir=" + profile);
        if (new UnixSystem().getUid() == 0) {
            command.add("--no-sandbox");
        }
        process =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
        CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .execute(process::destroyForcibly);
        String target =
                member("targetId", send("", "Target.createTarget", "\"url\": \"about:blank\""));
        String attachment = "\"flatten\": true, \"targetId\": \"" + target + "\"";
        session = member("sessionId", send("", "Target.attachToTarget", attachment));
        send(session, "Runtime.enable", "");
        send(session, "Log.enable", "");
    }

    /** Loads a page afresh, in a window of the given width. */
    void open(Path page, String fragment, int width) {
        String window = "\"height\": 900, \"deviceScaleFactor\": 1, \"mobile\": false, \"width\": ";
        send(session, "Emulation.setDeviceMetricsOverride", window + width);
        for (String address : List.of("about:blank", page.toUri() + "#" + fragment)) {
            send(session, "Page.navigate", "\"url\": \"" + address + "\"");
        }
        await("document.title.endsWith(' Lanewise')");
    }

    /**
     * The value of a script as text. It may use {@code all(selector)} and {@code texts(selector)}.
     */
    String evaluate(String script) {
        String expression =
                EVALUATION.formatted(Base64.getEncoder().encodeToString(script.getBytes(UTF_8)));
        String options = "\"awaitPromise\": true, \"expression\": \"";
        String answer = send(session, "Runtime.evaluate", options + expression + "\"");
        assertTrue(!answer.contains("\"exceptionDetails\""), answer);
        return URLDecoder.decode(member("value", answer), UTF_8);
    }

    /** The texts of all elements that match, with a bar between them. */
    String texts(String selector) {
        return evaluate("texts(`" + selector + "`)");
    }

    int count(String selector) {
        return Integer.parseInt(evaluate("all(`" + selector + "`).length"));
    }

    void await(String condition) {
        String polling =
                """
                (async () => {
                  for (let i = 0; i < 3000 && !(%1$s); i++) await new Promise(go => setTimeout(go, 10));
                  return Boolean(%1$s);
                })()
                """
                        .formatted(condition);
        assertTrue(
                Boolean.parseBoolean(evaluate(polling)), () -> "never: " + condition + complaints);
    }

    void awaitElement(String selector) {
        await("all(`" + selector + "`).length");
    }

    /** Clicks with the mouse, so an element that is hidden or covered does not get the click. */
    void click(String selector) {
        String point =
                evaluate(
                        """
                        const element = all(`%s`)[0];
                        element.scrollIntoView({block: 'center'});
                        const box = element.getBoundingClientRect();
                        `"x": ${box.x + box.width / 2}, "y": ${box.y + box.height / 2}`
                        """
                                .formatted(selector));
        for (String type : List.of("mousePressed", "mouseReleased")) {
            String button = ", \"button\": \"left\", \"clickCount\": 1, \"type\": \"" + type + "\"";
            send(session, "Input.dispatchMouseEvent", point + button);
        }
    }

    void press(String key) {
        send(session, "Input.dispatchKeyEvent", "\"type\": \"keyDown\", \"key\": \"" + key + "\"");
    }

    void type(String text) {
        send(session, "Input.insertText", "\"text\": \"" + text + "\"");
    }

    /** Takes the uncaught exceptions and the log's entries, such as blocked requests, so far. */
    List<String> takeComplaints() {
        List<String> taken = List.copyOf(complaints);
        complaints.clear();
        return taken;
    }

    private String send(String addressee, String method, String parameters) {
        String id = "{\"id\":" + ++commands + ",";
        String to = addressee.isEmpty() ? "" : "\"sessionId\": \"" + addressee + "\", ";
        String command =
                id + to + "\"method\": \"" + method + "\", \"params\": {" + parameters + "}}\0";
        try {
            process.getOutputStream().write(command.getBytes(UTF_8));
            process.getOutputStream().flush();
            String message = receive();
            for (; !message.startsWith(id); message = receive()) {
                if (message.contains("Runtime.exceptionThrown")
                        || message.contains("Log.entryAdded")) {
                    complaints.add(message);
                }
            }
            assertTrue(message.startsWith(id + "\"result\""), message);
            return message;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String receive() throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        for (int next; (next = process.getInputStream().read()) != 0; message.write(next)) {
            if (next < 0) {
                throw new EOFException("Chromium has ended");
            }
        }
        return message.toString(UTF_8);
    }

    private static String member(String name, String json) {
        Matcher value = Pattern.compile("\"" + name + "\":\"([^\"]*)\"").matcher(json);
        assertTrue(value.find(), json);
        return value.group(1);
    }

    /** Chromium ends when its pipe does. */
    @Override
    public void close() throws IOException {
        List<ProcessHandle> helpers = process.descendants().toList();
        process.getOutputStream().close();
        process.onExit().join();
        helpers.forEach(ProcessHandle::destroyForcibly);
    }
}
