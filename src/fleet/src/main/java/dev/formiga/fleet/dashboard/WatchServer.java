package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Serves a page and its events on loopback. Nothing that it serves changes anything. */
final class WatchServer implements AutoCloseable {
  static final int MAX_PAGES = 16;

  /**
   * A site that points its own name at loopback would otherwise be able to read the events. Any
   * port is allowed, since a tunnel's differs.
   */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d{1,5})?");

  private final String page;
  private final EventStream events;
  private final Semaphore pages = new Semaphore(MAX_PAGES);
  private final ExecutorService threads =
      new ThreadPoolExecutor(0, 2 * MAX_PAGES, 30, TimeUnit.SECONDS, new SynchronousQueue<>());
  private final HttpServer server;

  WatchServer(int port, String page, EventStream events) throws IOException {
    this.page = page;
    this.events = events;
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
      } else if (path.equals("/events")) {
        stream(exchange);
      } else {
        send(exchange, 404, "text/plain", "There is no such page.\n");
      }
    }
  }

  private void stream(HttpExchange exchange) throws IOException {
    if (!pages.tryAcquire()) {
      send(exchange, 503, "text/plain", MAX_PAGES + " pages are open already. Close one.\n");
      return;
    }
    try {
      begin(exchange, 200, "text/event-stream", 0);
      events.stream(exchange.getResponseBody());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      pages.release();
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    begin(exchange, status, type, body.length);
    exchange.getResponseBody().write(body);
  }

  private static void begin(HttpExchange exchange, int status, String type, int length)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
    exchange.getResponseHeaders().set("Cache-Control", "no-store");
    exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
    exchange.getResponseHeaders().set("X-Frame-Options", "DENY");
    exchange.sendResponseHeaders(status, length);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
