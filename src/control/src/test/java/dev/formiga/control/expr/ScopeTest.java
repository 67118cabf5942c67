package dev.formiga.control.expr;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ScopeTest {
  private static final Location HERE = Location.inCode("here");
  private static final List<String> SLOTS = List.of("x", "y", "t");
  private static final Scope PLAIN = Scope.of(List.of("x", "y"), Map.of("k", 2.0));

  private static Formula formula(String text) {
    return Formula.parse(text, HERE);
  }

  private static double value(String text, Scope scope, double... slots) {
    return formula(text).bind(SLOTS, scope).evaluate(slots);
  }

  private static void assertRefused(String cause, Executable action) {
    String message = assertThrows(InputException.class, action).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void substitutesExpressionsInAnyOrderAndSeesThroughThem() {
    Scope scope =
        PLAIN
            .withExpression("loss", formula("k*(x - outside)"))
            .withSignals(List.of(Signal.computed("outside", HERE, step -> 10 * step)));
    assertEquals(-58, value("loss", scope, 1, 0, 3));
    assertTrue(formula("loss").uses("t", scope));
    assertFalse(formula("loss").uses("y", scope));
    assertEquals(-87, value("loss", scope.withConstants(Map.of("k", 3.0)), 1, 0, 3));
    Expression varied = formula("loss").bind(List.of("x", "k", "t"), scope);
    assertEquals(5, varied.evaluate(new double[] {1, 5, 0}));
    assertRefused("depends on t", () -> formula("loss").bind(List.of("x"), scope));
  }

  @Test
  void refusesClashesCyclesAndUnknownNames() {
    Scope scope = PLAIN.withExpression("a", formula("b + 1"));
    assertRefused(
        "defined by itself, through \"a\"", () -> scope.withExpression("b", formula("a")));
    assertRefused("unknown name \"b\"", scope::requireKnownNames);
    for (String name : List.of("x", "k", "a", "t", "pi")) {
      assertRefused("already", () -> scope.withExpression(name, formula("1")));
      assertRefused("already", () -> scope.withVariable(Axis.named("m", List.of(name)), HERE));
    }
  }

  @Test
  void aChainThatDoublesAtEachLevelStaysSmall() {
    Scope scope = PLAIN.withExpression("a0", formula("x"));
    for (int i = 1; i <= 300; i++)
      scope = scope.withExpression("a" + i, formula("a%d + a%<d + 0*y".formatted(i - 1)));
    Expression bound = formula("a300").bind(SLOTS, scope);
    assertEquals(Math.scalb(3.0, 300), bound.evaluate(new double[] {3, 1, 0}));
    assertEquals(Set.of("x", "y"), bound.names());
    Scope whole = scope;
    assertRefused("too long", () -> formula("a300").standaloneText(SLOTS, whole));
  }

  @Test
  void aNameIsLookedUpAmongTheValuesOfTheVariableThatItMeets() {
    Scope scope =
        Scope.EMPTY
            .withVariable(Axis.named("x", List.of("off", "low", "high")), HERE)
            .withVariable(Axis.named("y", List.of("low", "high")), HERE);
    assertEquals(1, value("x == low and high == y and off == 0", scope, 1, 1, 0));
    assertEquals(1, value("x == if(t > 0, high, low)", scope, 2, 0, 1));
    assertEquals(2, formula("high").forValueOf("x").constant(scope));
    assertRefused("is a value of \"x\", \"y\"", () -> value("2*high", scope));
    assertRefused("is no value of y", () -> value("y == off", scope));
  }

  @Test
  void aMemberMayAlsoNameAnIndicatorOrBeANumber() {
    Scope scope =
        Scope.EMPTY
            .withMembers(new NamedSpace("x", List.of("17", "3")), true)
            .withMembers(new NamedSpace("y", List.of("stay", "west", "east")), false)
            .withExpression("east", formula("y == east"));
    assertEquals(11, value("10*east + (y == east)", scope, 0, 2, 0));
    assertEquals(1, value("x == 3", scope, 1, 0, 0));
    assertRefused("Compare it", () -> value("5*west", scope));
  }

  @Test
  void aConstantMayBeCalledNot() {
    assertEquals(4, value("not - x", PLAIN.withConstant("not", 5, HERE), 1, 0, 0));
    assertEquals(0, value("not - x", PLAIN, 1, 0, 0));
  }
}
