package dev.formiga.runtime.expr;

/** A text that is not an expression. The message gives the cause and the column. */
public final class ExpressionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  ExpressionException(String message) {
    super(message);
  }
}
