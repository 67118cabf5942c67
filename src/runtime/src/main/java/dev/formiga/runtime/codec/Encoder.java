package dev.formiga.runtime.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the values that {@link Decoder} reads, or only measures them. */
public final class Encoder {
  private static final int BUFFER_BYTES = 1 << 16;

  private final @Nullable Sink sink;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private long flushed;

  /** Where the bytes go. */
  public interface Sink {
    /** Takes the first {@code length} bytes. The array is reused afterwards. */
    void accept(byte[] bytes, int length) throws IOException;
  }

  /** Something that can be written. */
  public interface Encodable {
    /** Writes it, the same way on every call. */
    void write(Encoder out) throws IOException;
  }

  /** An encoder that fills the sink, or only counts bytes when there is none. */
  public Encoder(@Nullable Sink sink) {
    this.sink = sink;
  }

  /** The number of bytes that the content takes. */
  public static long sizeOf(Encodable content) throws IOException {
    Encoder counter = new Encoder(null);
    content.write(counter);
    return counter.flushed + counter.buffer.position();
  }

  /** Writes an i32. */
  public void i32(int value) throws IOException {
    room(Integer.BYTES).putInt(value);
  }

  /** Writes an i64. */
  public void i64(long value) throws IOException {
    room(Long.BYTES).putLong(value);
  }

  /** Writes an f64. */
  public void f64(double value) throws IOException {
    room(Double.BYTES).putDouble(value);
  }

  /** Writes a count and the values. */
  public void i32s(int[] values) throws IOException {
    i32(values.length);
    block(IntBuffer.wrap(values));
  }

  /** Writes a count and the values. */
  public void f64s(double[] values) throws IOException {
    i32(values.length);
    for (int done = 0; done < values.length; ) {
      int count = Math.min(values.length - done, room(Double.BYTES).remaining() / Double.BYTES);
      buffer.asDoubleBuffer().put(values, done, count);
      buffer.position(buffer.position() + Double.BYTES * count);
      done += count;
    }
  }

  /** Writes the values with no count. */
  public void block(IntBuffer values) throws IOException {
    if (sink == null) {
      flushed += (long) Integer.BYTES * values.limit();
      return;
    }
    for (int done = 0; done < values.limit(); ) {
      int count = Math.min(values.limit() - done, room(Integer.BYTES).remaining() / Integer.BYTES);
      buffer.asIntBuffer().put(0, values, done, count);
      buffer.position(buffer.position() + Integer.BYTES * count);
      done += count;
    }
  }

  /** Writes the bytes with no count. */
  public void bytes(byte[] bytes) throws IOException {
    for (int done = 0; done < bytes.length; ) {
      int count = Math.min(bytes.length - done, room(1).remaining());
      buffer.put(bytes, done, count);
      done += count;
    }
  }

  /** Writes a byte count, the UTF-8 bytes, and zeros up to a multiple of four. */
  public void text(String text) throws IOException {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    i32(bytes.length);
    bytes(bytes);
    bytes(new byte[-bytes.length & 3]);
  }

  /** Writes a count and the texts. */
  public void texts(List<String> texts) throws IOException {
    i32(texts.size());
    for (String text : texts) text(text);
  }

  /** Hands what is buffered to the sink. */
  public void flush() throws IOException {
    if (sink != null) sink.accept(buffer.array(), buffer.position());
    flushed += buffer.position();
    buffer.clear();
  }

  private ByteBuffer room(int bytes) throws IOException {
    if (buffer.remaining() < bytes) flush();
    return buffer;
  }
}
