<?xml version="1.0" encoding="UTF-8"?>
<!-- Everything but Lanewise comes from the user's repository, which is only read. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <mirrors>
    <mirror>
      <id>user</id>
      <mirrorOf>*</mirrorOf>
      <url>${env.USER_REPOSITORY}</url>
    </mirror>
  </mirrors>
</settings>
