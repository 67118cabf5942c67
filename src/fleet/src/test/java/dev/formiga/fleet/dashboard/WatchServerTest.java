package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.BindException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WatchServerTest {
  private final EventStream events = new EventStream();
  private final List<Socket> sockets = new ArrayList<>();
  private WatchServer server;

  @BeforeEach
  void start() throws IOException {
    server = new WatchServer(0, "the page", events);
    events.publish(Map.of("time", 0));
  }

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) socket.close();
    server.close();
  }

  @Test
  void answersOnlyToLocalNames() throws IOException {
    assertEquals(200, status("GET /", "Host: localhost:9000"));
    assertEquals(200, status("GET /events", "Host: 127.0.0.1"));
    assertEquals(403, status("GET /", "Host: fleet.example"));
    assertEquals(403, status("GET /events", "Host: localhost.fleet.example"));
    assertEquals(403, status("GET /events", "Host: localhost\r\nOrigin: http://fleet.example"));
    assertEquals(403, status("GET /", "Accept: */*"));
    assertEquals(404, status("GET /other", "Host: localhost"));
    assertEquals(405, status("POST /", "Host: localhost"));
  }

  @Test
  void refusesOnePageTooManyAndServesAgainWhenOneCloses() throws IOException {
    for (int i = 0; i < WatchServer.MAX_PAGES; i++)
      assertEquals(200, status("GET /events", "Host: localhost"));
    assertEquals(503, status("GET /events", "Host: localhost"));
    sockets.get(0).close();
    do {
      events.publish(Map.of("time", 1)); // a closed page is noticed when it is written to
    } while (status("GET /events", "Host: localhost") != 200);
  }

  @Test
  void aLatePageGetsABoundedPastAndAPageThatNeverReadsHoldsNobodyUp() throws IOException {
    request("GET /events", "Host: localhost");
    String ballast = "x".repeat(20_000);
    for (int time = 1; time <= 1000; time++)
      events.publish(Map.of("time", time, "ballast", ballast));
    List<String> past =
        request("GET /events", "Host: localhost")
            .lines()
            .takeWhile(line -> !line.equals("event: message"))
            .filter(line -> line.startsWith("data: "))
            .toList();
    assertEquals(EventStream.HISTORY, past.size());
    assertEquals("data: {\"time\":1000}", past.get(past.size() - 1));
  }

  @Test
  void aPortInUseIsRefused() {
    assertThrows(
        BindException.class, () -> new WatchServer(server.address().getPort(), "", events));
  }

  private int status(String request, String headers) throws IOException {
    return Integer.parseInt(request(request, headers).readLine().substring(9, 12));
  }

  /** HTTP/1.0, so that the answer does not come in chunks. */
  private BufferedReader request(String request, String headers) throws IOException {
    Socket socket = new Socket(server.address().getHost(), server.address().getPort());
    sockets.add(socket);
    socket
        .getOutputStream()
        .write((request + " HTTP/1.0\r\n" + headers + "\r\n\r\n").getBytes(UTF_8));
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }
}
