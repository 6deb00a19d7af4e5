package dev.offload.offloading.kotlin;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/**
 * Reads from class files which members a function uses while it builds something with a DSL. It follows the function's
 * lambdas, the other functions of its class, and the application's extensions of the DSL.
 */
final class DslScanner {
    private final Class<?> origin;
    private final String dsl;
    private final Set<String> used = new HashSet<>();
    private final Set<String> scanned = new HashSet<>();

    private DslScanner(Class<?> origin, String dsl) {
        this.origin = origin;
        this.dsl = dsl;
    }

    /** Returns each as {@code owner.name}. Classes have their internal names, as {@code dsl} does. */
    static Set<String> membersUsedBy(Method function, String dsl) {
        DslScanner scanner = new DslScanner(function.getDeclaringClass(), dsl);
        scanner.scan(Type.getInternalName(scanner.origin), function.getName() + Type.getMethodDescriptor(function));
        return scanner.used;
    }

    /** Scans all methods if {@code signature} is null. */
    private void scan(String type, @Nullable String signature) {
        if (type.startsWith("org/springframework/") || !scanned.add(type + "." + signature)) {
            return;
        }
        ClassVisitor methods = new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String name, String descriptor, String generics, String[] exceptions) {
                return signature == null || signature.equals(name + descriptor) ? new Code(type) : null;
            }
        };
        try (InputStream file = origin.getResourceAsStream("/" + type + ".class")) {
            if (file != null) {
                new ClassReader(file).accept(methods, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Code extends MethodVisitor {
        private final String type;

        Code(String type) {
            super(SpringAsmInfo.ASM_VERSION);
            this.type = type;
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            use(owner, name, descriptor);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            use(owner, name, descriptor);
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle lambda) {
                    use(lambda.getOwner(), lambda.getName(), lambda.getDesc());
                }
            }
        }

        private void use(String owner, String name, String descriptor) {
            used.add(owner + "." + name);
            if (owner.startsWith(type + "$")) {
                // A suspending lambda is a class of its own, as every lambda is before Kotlin 2.
                scan(owner, null);
            } else if (type.equals(owner) || type.startsWith(owner + "$") || descriptor.contains(dsl)) {
                scan(owner, name + descriptor);
            }
        }
    }
}
