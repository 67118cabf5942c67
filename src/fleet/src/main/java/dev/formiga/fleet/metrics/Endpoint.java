package dev.formiga.fleet.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Serves /metrics and /health. Figures are read when they are asked for, so a step pays nothing.
 */
public final class Endpoint implements Closeable {
  private static final int THREADS = 4;
  private static final String TEXT = "text/plain; charset=utf-8";

  private final MetricRegistry registry;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  /** Begins to serve. */
  public Endpoint(InetSocketAddress address, MetricRegistry registry) throws IOException {
    this.registry = registry;
    this.server = HttpServer.create(address, 0);
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      if (!exchange.getRequestMethod().matches("GET|HEAD")) {
        exchange.getResponseHeaders().set("Allow", "GET, HEAD");
        send(exchange, 405, TEXT, "use GET\n");
      } else if ("/metrics".equals(path)) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape());
        send(exchange, 200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toString(UTF_8));
      } else if ("/health".equals(path)) {
        String problem = registry.problem();
        send(
            exchange, problem == null ? 200 : 503, TEXT, (problem == null ? "ok" : problem) + "\n");
      } else {
        send(exchange, 404, TEXT, "ask for /metrics or /health\n");
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, head ? -1 : body.length);
    if (!head) exchange.getResponseBody().write(body);
  }
}
