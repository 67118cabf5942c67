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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WatchServerTest {
  private final List<Socket> sockets = new ArrayList<>();
  private WatchServer server;

  @BeforeEach
  void start() throws IOException {
    server = new WatchServer(0, "the page", () -> "{}");
  }

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) socket.close();
    server.close();
  }

  @Test
  void answersOnlyToLocalNames() throws IOException {
    assertEquals(200, status("GET /", "Host: localhost:9000"));
    assertEquals(200, status("GET /view", "Host: 127.0.0.1"));
    assertEquals(403, status("GET /", "Host: fleet.example"));
    assertEquals(403, status("GET /view", "Host: localhost.fleet.example"));
    assertEquals(403, status("GET /view", "Host: localhost\r\nOrigin: http://fleet.example"));
    assertEquals(403, status("GET /", "Accept: */*"));
    assertEquals(404, status("GET /other", "Host: localhost"));
    assertEquals(405, status("POST /", "Host: localhost"));
  }

  @Test
  void manyPagesAreServedAndOneThatNeverReadsHoldsNobodyUp() throws IOException {
    request("GET /view", "Host: localhost");
    for (int page = 0; page < 20; page++) assertEquals(200, status("GET /view", "Host: localhost"));
  }

  @Test
  void aPortInUseIsRefused() {
    assertThrows(
        BindException.class, () -> new WatchServer(server.address().getPort(), "", () -> "{}"));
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
