package dev.formiga.fleet.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.runtime.codec.Sha256;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kind of HTML page that needs no other file and no network.
 *
 * <p>Its scripts build the page from the constant {@code data}, with the helpers of kit.js,
 * chart.js and heatmap.js. Users' text reaches the page only through that data, and the helpers
 * show it as text. The page's content security policy lets no other script run.
 */
public final class Page {
  private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/";
  private static final List<String> KIT =
      List.of(
          "kit.js", "plot.js", "keyboard.js", "annotations.js", "chart.js", "heatmap.js", "law.js");

  private final String script;

  /** A page drawn by some scripts, which are resources beside a class and run in order. */
  public Page(Class<?> owner, String... scripts) {
    StringBuilder all = new StringBuilder("'use strict';\n/* uPlot: ");
    all.append(uplot("LICENSE")).append("*/\n");
    all.append(uplot("dist/uPlot.iife.min.js"));
    for (String name : KIT) all.append(resource(Page.class, name));
    for (String name : scripts) all.append(resource(owner, name));
    // A browser changes the line ends in this way before it takes the hash.
    script = all.toString().replace("\r\n", "\n");
  }

  /** The page for some data, of the types that {@link PageData#json} takes. */
  public String html(Map<String, ?> data) {
    String style = uplot("dist/uPlot.min.css") + resource(Page.class, "page.css");
    String hash = Base64.getEncoder().encodeToString(Sha256.of(script.getBytes(UTF_8)));
    return resource(Page.class, "page.html").formatted(hash, style, PageData.json(data), script);
  }

  /** Writes the page to a file, whole or not at all. */
  public void write(Path file, Map<String, ?> data) throws IOException {
    byte[] bytes = html(data).getBytes(UTF_8);
    AtomicFile.write(file, out -> out.write(bytes));
  }

  private static String resource(Class<?> owner, String name) {
    return read(owner.getResourceAsStream(name), name);
  }

  /** uPlot is in a jar of its own, which a class of a named module would not search. */
  private static String uplot(String name) {
    return read(Page.class.getClassLoader().getResourceAsStream(UPLOT + name), name);
  }

  private static String read(@Nullable InputStream resource, String name) {
    try (InputStream in = Objects.requireNonNull(resource, name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
