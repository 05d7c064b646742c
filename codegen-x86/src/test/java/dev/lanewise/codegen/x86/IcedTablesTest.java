package dev.lanewise.codegen.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.info.OpCodeInfo;
import com.github.icedland.iced.x86.internal.IcedConstants;
import java.lang.reflect.Field;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class IcedTablesTest {
    @Test
    void everyCodeIsDescribedAsThePublicTableDescribesIt() throws ReflectiveOperationException {
        Field[] facts = OpCodeInfo.class.getDeclaredFields();
        Field.setAccessible(facts, true);
        for (int code = 0; code < IcedConstants.CODE_ENUM_COUNT; code++) {
            OpCodeInfo ours = IcedTables.infoOf(code);
            for (Field fact : facts) {
                assertTrue(
                        Objects.deepEquals(fact.get(Code.toOpCode(code)), fact.get(ours)),
                        fact.getName() + " of code " + code);
            }
            String mnemonic = IcedTables.mnemonicOf(code);
            assertEquals(Code.mnemonic(code), Mnemonic.class.getField(mnemonic).getInt(null));
            assertTrue(IcedTables.codesOf(mnemonic).contains(code), mnemonic);
        }
    }
}
