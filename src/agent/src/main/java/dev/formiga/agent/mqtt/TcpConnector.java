package dev.formiga.agent.mqtt;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one TCP connection, to whichever of a host's addresses accepts it first. The next address
 * is tried when the last has failed or has been silent for 250 ms, and earlier attempts go on.
 */
final class TcpConnector {
  private static final int HEAD_START_MILLIS = 250;
  private static final int CONNECT_MILLIS = 5_000;

  private final List<Socket> sockets = new ArrayList<>();
  private int pendingAttempts;
  private @Nullable Socket winner;
  private @Nullable IOException failure;
  private boolean closed;

  /** Returns the connected socket, or throws the first failure. */
  synchronized Socket connect(List<InetAddress> addresses, int port)
      throws IOException, InterruptedException {
    for (InetAddress address : addresses) {
      if (closed || winner != null) break;
      Socket socket = new Socket();
      sockets.add(socket);
      pendingAttempts++;
      new Thread(() -> attempt(socket, new InetSocketAddress(address, port)), "formiga-dial")
          .start();
      awaitAttempt(HEAD_START_MILLIS);
    }
    while (winner == null && pendingAttempts > 0) wait();
    Socket connected = winner;
    if (connected == null) throw failure == null ? new SocketException("closed") : failure;
    sockets.stream().filter(other -> !other.equals(connected)).forEach(TcpConnector::close);
    return connected;
  }

  /** Whether an address has accepted the connection. */
  synchronized boolean hasConnected() {
    return winner != null;
  }

  /** Closes the connection, or ends the attempts to make it. */
  synchronized void close() {
    closed = true;
    sockets.forEach(TcpConnector::close);
  }

  private static void close(Socket socket) {
    try {
      socket.close();
    } catch (IOException expected) {
      // The socket is broken already.
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Waking early only starts the next attempt early.
  private synchronized void awaitAttempt(long millis) throws InterruptedException {
    wait(millis);
  }

  private void attempt(Socket socket, InetSocketAddress address) {
    try {
      socket.connect(address, CONNECT_MILLIS);
      finish(socket, null);
    } catch (IOException e) {
      finish(null, e);
    }
  }

  private synchronized void finish(@Nullable Socket connected, @Nullable IOException cause) {
    pendingAttempts--;
    if (winner == null) winner = connected;
    if (failure == null) failure = cause;
    notifyAll();
  }
}
