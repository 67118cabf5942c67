package dev.formiga.fleet.page;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/** Turns a page's data into compact JSON that is safe inside a script element. */
public final class PageData {
  private static final int DIGITS = 6;

  private PageData() {}

  /**
   * One line of JSON for maps, lists, arrays, texts, booleans and numbers. A number that is not
   * finite becomes null, which charts show as a gap. A {@code double[]} is rounded to six digits of
   * its spread. A {@code byte[]} becomes Base64.
   */
  public static String json(Map<String, ?> data) {
    // "<" occurs only inside JSON strings, where its escape means the same and ends no element.
    return JSON.std
        .with(JSON.Feature.WRITE_NULL_PROPERTIES)
        .asString(plain(data))
        .replace("<", "\\u003c");
  }

  /** A user's text, cut to a length and marked if it was longer. */
  public static String clip(String text, int length) {
    if (text.codePointCount(0, text.length()) <= length) return text;
    return text.substring(0, text.offsetByCodePoints(0, length - 1)) + "…";
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Double number) return Double.isFinite(number) ? number : null;
    if (value instanceof double[] numbers) return rounded(numbers);
    if (value instanceof Object[] items) return plain(Arrays.asList(items));
    if (value instanceof Collection<?> items) return items.stream().map(PageData::plain).toList();
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> copy = new TreeMap<>(); // Equal data gives equal bytes.
      map.forEach((key, item) -> copy.put(key.toString(), plain(item)));
      return copy;
    }
    return value;
  }

  private static List<@Nullable BigDecimal> rounded(double[] numbers) {
    DoubleSummaryStatistics range =
        Arrays.stream(numbers).filter(Double::isFinite).summaryStatistics();
    double spread = range.getMax() - range.getMin();
    double size = Math.max(Math.abs(range.getMin()), Math.abs(range.getMax()));
    int shared = spread > 0 ? (int) Math.max(0, Math.log10(size / spread)) : DIGITS;
    MathContext digits = new MathContext(Math.min(17, DIGITS + shared));
    List<@Nullable BigDecimal> result = new ArrayList<>(numbers.length);
    for (double number : numbers) {
      result.add(Double.isFinite(number) ? BigDecimal.valueOf(number).round(digits) : null);
    }
    return result;
  }
}
