package dev.formiga.agent.mqtt;

import java.io.IOException;
import java.io.InputStream;

/**
 * Takes each PINGRESP out of the packets that come from a broker, and reports it on the reading
 * thread. Paho would report it behind the message handlers, and drops the connection if an answer
 * crosses the next PINGREQ.
 *
 * <p>An MQTT packet is one byte for its type, then its length at seven bits a byte, lowest first,
 * and then that many bytes.
 */
final class PingFilter extends InputStream {
  private static final int PINGRESP = 0xD0;

  private final InputStream in;
  private final Runnable answered;
  private final byte[] one = new byte[1];
  private boolean readingLength;
  private int shift;
  private int bodyLeft;

  PingFilter(InputStream in, Runnable answered) {
    this.in = in;
    this.answered = answered;
  }

  @Override
  public int read() throws IOException {
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0) return 0;
    if (!readingLength && bodyLeft > 0) {
      int count = in.read(into, offset, Math.min(length, bodyLeft));
      bodyLeft -= Math.max(0, count);
      return count;
    }
    int next = readingLength ? lengthByte() : typeByte();
    if (next < 0) return -1;
    into[offset] = (byte) next;
    return 1;
  }

  private int typeByte() throws IOException {
    int type;
    while ((type = in.read()) == PINGRESP) {
      if (in.read() != 0) throw new IOException("the broker's answer to a ping is malformed");
      answered.run();
    }
    readingLength = true;
    shift = 0;
    return type;
  }

  private int lengthByte() throws IOException {
    int next = in.read();
    bodyLeft |= (next & 0x7F) << shift;
    shift += 7;
    readingLength = (next & 0x80) != 0;
    return next;
  }
}
