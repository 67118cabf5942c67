package dev.formiga.control.expr;

import dev.formiga.control.expr.LoopShape.Instruction;
import dev.formiga.runtime.expr.Operations;
import dev.formiga.runtime.expr.Operator;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Turns a {@link LoopShape} into a class. The code calls the same methods of {@link Math} and
 * {@link Operations} as {@link Operator#apply} does. No text of a scenario enters it.
 */
final class LoopCompiler {
  private static final String OBJECT = Type.getInternalName(Object.class);

  // These are the local variables of ItemLoop.run. Those of the values and arrays follow.
  private static final int COLUMNS = 1;
  private static final int SCALARS = 2;
  private static final int OPERANDS = 3;
  private static final int COUNT = 4;
  private static final int ITEM = 5;

  private final LoopShape shape;
  private final MethodVisitor code;
  private final int inputs;

  private LoopCompiler(LoopShape shape, MethodVisitor code) {
    this.shape = shape;
    this.code = code;
    inputs = shape.inputIsColumn().size();
  }

  /** Sets one of the scalars to an operation on others. Without an operator it is an "if". */
  @SuppressWarnings("ArrayRecordComponent") // Assignments are never compared.
  record Assignment(int target, @Nullable Operator operator, int[] arguments) {}

  static ItemLoop compile(LoopShape shape) {
    return define(code -> new LoopCompiler(shape, code).write());
  }

  /** Code that makes the assignments once, in order, and reads no column. */
  static ItemLoop compile(List<Assignment> assignments) {
    return define(code -> assignments.forEach(assignment -> assign(code, assignment)));
  }

  private static void assign(MethodVisitor code, Assignment assignment) {
    pushScalar(code, assignment.target());
    for (int argument : assignment.arguments()) {
      pushScalar(code, argument);
      code.visitInsn(Opcodes.DALOAD);
    }
    apply(code, assignment.operator(), assignment.arguments().length);
    code.visitInsn(Opcodes.DASTORE);
  }

  private static void pushScalar(MethodVisitor code, int index) {
    code.visitVarInsn(Opcodes.ALOAD, SCALARS);
    code.visitLdcInsn(index);
  }

  private static ItemLoop define(Consumer<MethodVisitor> body) {
    String type = Type.getInternalName(ItemLoop.class);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    writer.visit(
        Opcodes.V17, Opcodes.ACC_FINAL, type + "$Generated", null, OBJECT, new String[] {type});
    MethodVisitor constructor = writer.visitMethod(0, "<init>", "()V", null, null);
    constructor.visitCode();
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
    finish(constructor);
    MethodVisitor run = writer.visitMethod(Opcodes.ACC_PUBLIC, "run", "([[D[D[II)V", null, null);
    run.visitCode();
    body.accept(run);
    finish(run);
    writer.visitEnd();
    try {
      Class<?> loop =
          MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass();
      return loop.asSubclass(ItemLoop.class).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("an expression could not be compiled", e);
    }
  }

  private static void finish(MethodVisitor method) {
    method.visitInsn(Opcodes.RETURN);
    method.visitMaxs(0, 0);
    method.visitEnd();
  }

  private void write() {
    for (int operand = 0; operand < inputs + shape.results().size(); operand++) fetch(operand);
    Label test = new Label();
    Label end = new Label();
    code.visitInsn(Opcodes.ICONST_0);
    code.visitVarInsn(Opcodes.ISTORE, ITEM);
    code.visitLabel(test);
    code.visitVarInsn(Opcodes.ILOAD, ITEM);
    code.visitVarInsn(Opcodes.ILOAD, COUNT);
    code.visitJumpInsn(Opcodes.IF_ICMPGE, end);
    writeItem();
    code.visitIincInsn(ITEM, 1);
    code.visitJumpInsn(Opcodes.GOTO, test);
    code.visitLabel(end);
  }

  /** Copies an operand's array, or its common value, into a local variable. */
  private void fetch(int operand) {
    boolean column = operand >= inputs || shape.inputIsColumn().get(operand);
    code.visitVarInsn(Opcodes.ALOAD, column ? COLUMNS : SCALARS);
    code.visitVarInsn(Opcodes.ALOAD, OPERANDS);
    code.visitIntInsn(Opcodes.SIPUSH, operand);
    code.visitInsn(Opcodes.IALOAD);
    code.visitInsn(column ? Opcodes.AALOAD : Opcodes.DALOAD);
    if (column) code.visitVarInsn(Opcodes.ASTORE, array(operand));
    else code.visitVarInsn(Opcodes.DSTORE, value(operand));
  }

  private void writeItem() {
    for (int input = 0; input < inputs; input++) {
      if (!shape.inputIsColumn().get(input)) continue;
      pushElement(input);
      code.visitInsn(Opcodes.DALOAD);
      code.visitVarInsn(Opcodes.DSTORE, value(input));
    }
    int next = inputs;
    for (Instruction instruction : shape.body()) {
      for (int argument : instruction.arguments())
        code.visitVarInsn(Opcodes.DLOAD, value(argument));
      apply(code, instruction.operator(), instruction.arguments().size());
      code.visitVarInsn(Opcodes.DSTORE, value(next++));
    }
    for (int k = 0; k < shape.results().size(); k++) {
      pushElement(inputs + k);
      code.visitVarInsn(Opcodes.DLOAD, value(shape.results().get(k)));
      code.visitInsn(Opcodes.DASTORE);
    }
  }

  private void pushElement(int operand) {
    code.visitVarInsn(Opcodes.ALOAD, array(operand));
    code.visitVarInsn(Opcodes.ILOAD, ITEM);
  }

  private static void apply(MethodVisitor code, @Nullable Operator operator, int arguments) {
    if (operator == null) {
      call(code, Operations.class, "choose", arguments);
      return;
    }
    String name = operator.name().toLowerCase(Locale.ROOT);
    switch (operator) {
      case ADD -> code.visitInsn(Opcodes.DADD);
      case SUBTRACT -> code.visitInsn(Opcodes.DSUB);
      case MULTIPLY -> code.visitInsn(Opcodes.DMUL);
      case DIVIDE -> code.visitInsn(Opcodes.DDIV);
      case NEGATE -> code.visitInsn(Opcodes.DNEG);
      case SIGN -> call(code, Math.class, "signum", arguments);
      case ROUND -> call(code, Math.class, "rint", arguments);
      case AT_MOST -> call(code, Operations.class, "atMost", arguments);
      case AT_LEAST -> call(code, Operations.class, "atLeast", arguments);
      case POWER, LESS, GREATER, EQUAL, UNEQUAL, AND, OR, NOT, MOD, WRAP ->
          call(code, Operations.class, name, arguments);
      default -> call(code, Math.class, name, arguments);
    }
  }

  private static void call(MethodVisitor code, Class<?> owner, String method, int arguments) {
    String descriptor = "(" + "D".repeat(arguments) + ")D";
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, Type.getInternalName(owner), method, descriptor, false);
  }

  /** The local variable of a value. A double takes two. */
  private static int value(int number) {
    return ITEM + 1 + 2 * number;
  }

  /** The local variable of an operand's array. */
  private int array(int operand) {
    return value(inputs + shape.body().size()) + operand;
  }
}
