package dev.formiga.agent.link;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.NoSuchAlgorithmException;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes one connection's socket, with TCP_NODELAY: Paho leaves it off, which stalls frames for 40
 * ms. It also closes the socket, which is the one sure way to end a Paho client in any state. Paho
 * asks only for an unconnected socket.
 */
final class Sockets {
  private @Nullable Socket socket;
  private boolean closed;

  SocketFactory plain() {
    return new Plain();
  }

  SocketFactory encrypted(@Nullable SSLContext context) throws IOException {
    return Encrypted.of(this, context);
  }

  synchronized void close() {
    closed = true;
    try {
      if (socket == null || socket.isClosed()) return;
      socket.setSoLinger(true, 0); // or TLS would wait for a blocked writer
      socket.close();
    } catch (IOException expected) {
      // it is broken already
    }
  }

  private synchronized Socket keep(Socket made) throws IOException {
    socket = made;
    made.setTcpNoDelay(true);
    if (closed) made.close();
    return made;
  }

  private static Socket unused() {
    throw new UnsupportedOperationException("only unconnected sockets are made");
  }

  private final class Plain extends SocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      return keep(new Socket());
    }

    @Override
    public Socket createSocket(String host, int port) {
      return unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      return unused();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      return unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      return unused();
    }
  }

  private static final class Encrypted extends SSLSocketFactory {
    private final Sockets owner;
    private final SSLSocketFactory inner;

    private Encrypted(Sockets owner, SSLSocketFactory inner) {
      this.owner = owner;
      this.inner = inner;
    }

    static SocketFactory of(Sockets owner, @Nullable SSLContext context) throws IOException {
      try {
        return new Encrypted(
            owner, (context == null ? SSLContext.getDefault() : context).getSocketFactory());
      } catch (NoSuchAlgorithmException e) {
        throw new IOException("this Java has no TLS", e);
      }
    }

    @Override
    public Socket createSocket() throws IOException {
      return owner.keep(inner.createSocket());
    }

    @Override
    public String[] getDefaultCipherSuites() {
      return inner.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
      return inner.getSupportedCipherSuites();
    }

    @Override
    public Socket createSocket(Socket under, String host, int port, boolean close) {
      return unused();
    }

    @Override
    public Socket createSocket(String host, int port) {
      return unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      return unused();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      return unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      return unused();
    }
  }
}
