package dev.formiga.fleet.broadcast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.runtime.AtomicFile;
import dev.formiga.runtime.wire.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that exists while a stop or a pause is in force, for when the broker forgets it. */
record OrderFile(Path file) {
  private static final String HEADER = "formiga order 1\n";
  private static final Logger LOG = LoggerFactory.getLogger(OrderFile.class);

  /** The order in force, if any. A damaged or newer file counts as a stop. */
  @Nullable Order read() throws IOException {
    if (Files.notExists(file)) return null;
    String text = new String(Files.readAllBytes(file), UTF_8);
    Order order =
        text.startsWith(HEADER)
            ? Order.decode(text.substring(HEADER.length()).getBytes(UTF_8))
            : null;
    return order != null && order.verb().holds() ? order : new Order(Order.Verb.STOP, "");
  }

  void write(Order order) {
    try {
      if (order.verb().holds())
        AtomicFile.write(file, out -> out.write((HEADER + order).getBytes(UTF_8)));
      else Files.deleteIfExists(file);
    } catch (IOException e) {
      LOG.warn("Cannot keep the operator's order in {}: {}", file, e.toString());
    }
  }
}
