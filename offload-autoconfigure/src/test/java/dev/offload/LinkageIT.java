package dev.offload;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/** The library is compiled for the newest Boot, and the JVM notices a missing member only on the path that uses it. */
class LinkageIT {

    /** Gateway and the drivers are not on this class path. Their consumer projects run all of our code for them. */
    @Test
    void everyMemberThatTheLibraryUsesExistsInThisBoot() throws IOException {
        assertThat(usedBy(Path.of("target/classes")))
                .filteredOn(member -> !member.owner().matches("(java/|dev/offload/|\\[).*"))
                .filteredOn(member ->
                        !member.owner().matches("(org/springframework/(cloud|data/redis)|io/lettuce|com/mongodb)/.*"))
                .isNotEmpty()
                .filteredOn(member -> !member.exists(getClass().getClassLoader()))
                .isEmpty();
    }

    private static Set<Member> usedBy(Path classes) throws IOException {
        Set<Member> used = new HashSet<>();
        MethodVisitor code = new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
                used.add(new Member(owner, name + descriptor));
            }

            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
                used.add(new Member(owner, name + descriptor));
            }

            @Override
            public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
                for (Object argument : arguments) {
                    if (argument instanceof Handle handle) {
                        used.add(new Member(handle.getOwner(), handle.getName() + handle.getDesc()));
                    }
                }
            }
        };
        ClassVisitor methods = new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] thrown) {
                return code;
            }
        };
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                new ClassReader(Files.readAllBytes(file)).accept(methods, 0);
            }
        }
        return used;
    }

    private record Member(String owner, String signature) {

        boolean exists(ClassLoader loader) {
            try {
                return signatures(Class.forName(owner.replace('/', '.'), false, loader))
                        .anyMatch(signature::equals);
            } catch (ClassNotFoundException e) {
                return false;
            }
        }

        private static Stream<String> signatures(Class<?> type) {
            return Stream.of(
                            Stream.of(type.getDeclaredConstructors())
                                    .map(it -> "<init>" + Type.getConstructorDescriptor(it)),
                            Stream.of(type.getDeclaredMethods()).map(it -> it.getName() + Type.getMethodDescriptor(it)),
                            Stream.of(type.getDeclaredFields())
                                    .map(it -> it.getName() + Type.getDescriptor(it.getType())),
                            Stream.concat(
                                            Stream.of(type.getInterfaces()),
                                            Stream.ofNullable(type.isInterface() ? Object.class : type.getSuperclass()))
                                    .flatMap(Member::signatures)
                                    .filter(inherited -> !inherited.startsWith("<init>")))
                    .flatMap(members -> members);
        }
    }
}
