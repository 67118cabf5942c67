package dev.formiga.control.expr;

import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Makes expressions for property tests. */
final class RandomExpressions {
  static final List<String> SLOTS = List.of("x", "y", "t");

  /** Every operation but exp, with A, B and C for its arguments. */
  static final List<String> FORMS =
      List.of(
          ("(A+B);(A-B);(A*B);(A/B);(A^B);(A^2);(-A);(A<B);(A<=B);(A>B);(A>=B);(A==B);(A!=B);"
                  + "(A<B<C);(A and B);(A or B);(not A);if(A,B,C);min(A,B);max(A,B);clip(A,B,C);"
                  + "mod(A,B);atan2(A,B);hypot(A,B);log(A);sqrt(A);abs(A);sign(A);sin(A);cos(A);"
                  + "tan(A);asin(A);acos(A);atan(A);tanh(A);floor(A);ceil(A);round(A);wrap(A)")
              .split(";"));

  private static final List<String> LEAVES = List.of("x", "y", "x", "y", "t", "2", "0.3", "4");

  private RandomExpressions() {}

  static String text(Random random, List<String> forms, int depth) {
    if (depth == 0 || random.nextInt(6) == 0) return LEAVES.get(random.nextInt(LEAVES.size()));
    String text = forms.get(random.nextInt(forms.size()));
    for (String argument : List.of("A", "B", "C")) {
      if (text.contains(argument)) text = text.replace(argument, text(random, forms, depth - 1));
    }
    return text;
  }

  static Expression bind(String text) {
    return Expression.parse(text).bind(SLOTS, Map.of());
  }
}
