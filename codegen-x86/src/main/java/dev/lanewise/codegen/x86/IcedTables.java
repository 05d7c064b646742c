package dev.lanewise.codegen.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.info.OpCodeInfo;
import com.github.icedland.iced.x86.internal.IcedConstants;
import com.github.icedland.iced.x86.internal.enc.EncoderData;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What iced-x86 knows of its codes, one code at a time. Its public way to an {@link OpCodeInfo}
 * first makes and formats all 4,900 of them, which would be a quarter of the time to a program's
 * first kernel. {@code IcedTablesTest} holds the two ways to the same answers.
 */
final class IcedTables {
    private static final String[] MNEMONICS = mnemonics();
    private static final Map<String, Integer> MNEMONIC_NUMBERS = mnemonicNumbers();
    private static final int[] MNEMONIC_OF_CODE = mnemonicOfCode();
    private static final int[] FLAGS_1 = hiddenFlags("opcFlags1");
    private static final int[] FLAGS_2 = hiddenFlags("opcFlags2");
    private static final Constructor<?> INFO = OpCodeInfo.class.getDeclaredConstructors()[0];

    static {
        INFO.setAccessible(true);
    }

    private IcedTables() {}

    /** In upper case. */
    static String mnemonicOf(int code) {
        return MNEMONICS[MNEMONIC_OF_CODE[code]];
    }

    static List<Integer> codesOf(String mnemonic) {
        List<Integer> codes = new ArrayList<>();
        Integer number = MNEMONIC_NUMBERS.get(mnemonic);
        for (int code = 0; number != null && code < MNEMONIC_OF_CODE.length; code++) {
            if (MNEMONIC_OF_CODE[code] == number) {
                codes.add(code);
            }
        }
        return codes;
    }

    @SuppressWarnings("UnnecessaryStringBuilder") // The constructor takes one, as scratch space.
    static OpCodeInfo infoOf(int code) {
        try {
            return (OpCodeInfo)
                    INFO.newInstance(
                            code,
                            EncoderData.encFlags1[code],
                            EncoderData.encFlags2[code],
                            EncoderData.encFlags3[code],
                            FLAGS_1[code],
                            FLAGS_2[code],
                            new StringBuilder(),
                            MNEMONICS);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("iced-x86 cannot describe its code " + code, e);
        }
    }

    /** They are named only by the constants of one class, which are declared in order. */
    private static String[] mnemonics() {
        Field[] constants = Mnemonic.class.getDeclaredFields();
        String[] names = new String[constants.length];
        Arrays.setAll(names, number -> constants[number].getName());
        return names;
    }

    private static Map<String, Integer> mnemonicNumbers() {
        Map<String, Integer> numbers = HashMap.newHashMap(MNEMONICS.length);
        for (String mnemonic : MNEMONICS) {
            numbers.put(mnemonic, numbers.size());
        }
        return numbers;
    }

    private static int[] mnemonicOfCode() {
        int[] numbers = new int[IcedConstants.CODE_ENUM_COUNT];
        Arrays.setAll(numbers, Code::mnemonic);
        return numbers;
    }

    private static int[] hiddenFlags(String name) {
        try {
            Field flags = Class.forName(OpCodeInfo.class.getName() + "Data").getDeclaredField(name);
            flags.setAccessible(true);
            return (int[]) flags.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("iced-x86 has no table " + name, e);
        }
    }
}
