package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Serves a page and the view that it draws, on loopback. Nothing that it serves changes anything.
 * Pages ask for each view and hold no request open, because a browser makes only six connections to
 * one server, however many tabs it has.
 */
final class WatchServer implements AutoCloseable {
  private static final int MAX_THREADS = 32;

  /**
   * A site that points its own name at loopback would otherwise be able to read the view. Any port
   * is allowed, since a tunnel's differs.
   */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d{1,5})?");

  private final String page;
  private final Supplier<String> view;
  private final ExecutorService threads =
      new ThreadPoolExecutor(0, MAX_THREADS, 30, TimeUnit.SECONDS, new SynchronousQueue<>());
  private final HttpServer server;

  WatchServer(int port, String page, Supplier<String> view) throws IOException {
    this.page = page;
    this.view = view;
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
  }

  URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String host = exchange.getRequestHeaders().getFirst("Host");
      String origin = exchange.getRequestHeaders().getFirst("Origin");
      String path = exchange.getRequestURI().getPath();
      if (host == null
          || !LOCAL_HOST.matcher(host).matches()
          || (origin != null && !origin.equals("http://" + host))) {
        send(exchange, 403, "text/plain", "Open this page as " + address() + "\n");
      } else if (!exchange.getRequestMethod().equals("GET")) {
        exchange.getResponseHeaders().set("Allow", "GET");
        exchange.sendResponseHeaders(405, -1);
      } else if (path.equals("/")) {
        send(exchange, 200, "text/html", page);
      } else if (path.equals("/view")) {
        send(exchange, 200, "application/json", view.get());
      } else {
        send(exchange, 404, "text/plain", "There is no such page.\n");
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
    exchange.getResponseHeaders().set("Cache-Control", "no-store");
    exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
    exchange.getResponseHeaders().set("X-Frame-Options", "DENY");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
