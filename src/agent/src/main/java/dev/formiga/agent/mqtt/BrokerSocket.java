package dev.formiga.agent.mqtt;

import dev.formiga.agent.transport.Address;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.eclipse.paho.client.mqttv3.internal.NetworkModule;
import org.jspecify.annotations.Nullable;

/**
 * The socket of one connection, which Paho reads and writes. Paho's own sockets try only a name's
 * first address, fail on some valid hosts, and leave TCP_NODELAY off, which stalls frames for 40
 * ms.
 */
final class BrokerSocket implements NetworkModule {
  private static final int HANDSHAKE_MILLIS = 10_000;
  private static final int READ_BUFFER = 2048;
  private static final long NOT_READING = Long.MIN_VALUE;

  private final Address address;
  private final Runnable pingAnswered;
  private final TcpConnector connector = new TcpConnector();
  private final CountDownLatch firstWrite = new CountDownLatch(1);
  private volatile @Nullable Socket socket;
  private volatile long readingSince = NOT_READING;
  private volatile @Nullable Thread writer;

  BrokerSocket(Address address, Runnable pingAnswered) {
    this.address = address;
    this.pingAnswered = pingAnswered;
  }

  /** Connects to one of the broker's IP addresses, and shakes hands if the broker uses TLS. */
  void open(List<InetAddress> addresses, @Nullable SSLContext tls)
      throws IOException, InterruptedException {
    Socket tcp = connector.connect(addresses, address.port());
    tcp.setTcpNoDelay(true);
    tcp.setSoTimeout(HANDSHAKE_MILLIS);
    socket = address.encrypted() ? handshake(tcp, address, tls) : tcp;
    tcp.setSoTimeout(0);
  }

  /** Starts TLS on a connected socket, and checks that the certificate names the broker's host. */
  private static Socket handshake(Socket tcp, Address broker, @Nullable SSLContext context)
      throws IOException {
    var factory =
        context == null
            ? (SSLSocketFactory) SSLSocketFactory.getDefault()
            : context.getSocketFactory();
    String host = broker.host().replaceAll("^\\[|[].]$", "");
    var socket = (SSLSocket) factory.createSocket(tcp, host, broker.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    // Java announces only names that have a dot, and TLS forbids announcing an IP address.
    if (!host.matches("[\\d.]+|.*:.*")) parameters.setServerNames(List.of(new SNIHostName(host)));
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  /** Whether the broker's host accepted the TCP connection, whatever happened afterwards. */
  boolean wasAccepted() {
    return connector.hasConnected();
  }

  /** The nanoseconds for which Paho has been waiting for a byte. It is 0 while Paho is busy. */
  long silence() {
    long since = readingSince;
    return since == NOT_READING ? 0 : System.nanoTime() - since;
  }

  /** Closes the socket, which ends a Paho client in any state. It never blocks. */
  void close() {
    connector.close(); // Closing the TLS layer would wait for a blocked writer.
  }

  /** Wakes Paho's writing thread, which waits for ever if it just misses Paho's signal to stop. */
  void releaseWriter() {
    Thread thread = writer;
    if (thread != null && !thread.equals(Thread.currentThread())) thread.interrupt();
  }

  @Override
  public void start() {}

  @Override
  public void stop() {
    close();
    firstWrite.countDown();
  }

  @Override
  public String getServerURI() {
    return address.toString();
  }

  @Override
  public InputStream getInputStream() throws IOException {
    var watched = new GatedInput(Objects.requireNonNull(socket).getInputStream());
    return new PingFilter(new BufferedInputStream(watched, READ_BUFFER), pingAnswered);
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new SignallingOutput(Objects.requireNonNull(socket).getOutputStream());
  }

  /**
   * Reads nothing until CONNECT is written. Paho starts its threads one by one and polls until each
   * is running, so it would poll for ever for a reader that had already met a closed connection.
   */
  private final class GatedInput extends FilterInputStream {
    GatedInput(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      try {
        firstWrite.await();
        readingSince = System.nanoTime();
        return in.read(into, offset, length);
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      } finally {
        readingSince = NOT_READING;
      }
    }
  }

  private final class SignallingOutput extends FilterOutputStream {
    SignallingOutput(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      writer = Thread.currentThread();
      firstWrite.countDown();
      out.write(bytes, offset, length);
    }
  }
}
